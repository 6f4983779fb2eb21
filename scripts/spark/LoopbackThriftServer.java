import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.security.sasl.AuthenticationException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;
import org.apache.hive.service.cli.thrift.ThriftHttpServlet;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.hive.thriftserver.HiveThriftServer2;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.sparkproject.jetty.server.Server;
import org.sparkproject.jetty.servlet.ServletContextHandler;
import org.sparkproject.jetty.servlet.ServletHolder;

/**
 * Serves Spark's own Thrift server on loopback, in four ways at once, as a start is costly. Its arguments are its
 * folder, and the ports for SASL, for no SASL, for TLS and for HTTP.
 */
public final class LoopbackThriftServer {
  private static String password;

  /** Stands where LDAP would: a client cannot tell the two apart. */
  public static final class Login implements PasswdAuthenticationProvider {
    @Override
    public void Authenticate(String user, String given) throws AuthenticationException {
      if (!user.equals("headwater") || !given.equals(password)) {
        throw new AuthenticationException("wrong user or password");
      }
    }
  }

  public static void main(String[] args) throws Exception {
    // Spark's threads would keep a server alive that failed to start.
    Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
      thrown.printStackTrace();
      System.exit(1);
    });
    Path home = Path.of(args[0]);
    password = Files.readString(home.resolve("password"));
    System.setProperty("hive.server2.custom.authentication.class", Login.class.getName());
    SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();

    serve(spark, args[1], Map.of("authentication", "NONE"));
    TCLIService.Iface bare = serve(spark, args[2], Map.of("authentication", "NOSASL"));
    serve(spark, args[3], Map.of("authentication", "CUSTOM", "use.SSL", "true",
        "keystore.path", home.resolve("keystore.p12").toString(), "keystore.password", password));

    // In its own mode for HTTP, Spark would listen on every interface.
    Server http = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[4])));
    ServletContextHandler context = new ServletContextHandler(http, "/");
    context.addServlet(new ServletHolder(new ThriftHttpServlet(
        new TCLIService.Processor<>(bare), new TBinaryProtocol.Factory(), "CUSTOM", null, null, null)), "/cliservice/*");
    http.start();
    System.out.println("Spark is ready.");
  }

  private static TCLIService.Iface serve(SparkSession spark, String port, Map<String, String> settings) {
    SessionState.detachSession(); // Or this server would get the settings of the one before.
    SparkSession own = spark.newSession();
    own.conf().set("hive.server2.thrift.bind.host", "127.0.0.1");
    own.conf().set("hive.server2.thrift.port", port);
    own.conf().set("hive.server2.enable.doAs", "false");
    settings.forEach((name, value) -> own.conf().set("hive.server2." + name, value));
    return HiveThriftServer2.startWithSparkSession(own, true).getServices().stream()
        .filter(TCLIService.Iface.class::isInstance).map(TCLIService.Iface.class::cast).findFirst().orElseThrow();
  }
}
