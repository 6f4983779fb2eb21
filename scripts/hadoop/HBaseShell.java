import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.JVMClusterUtil.MasterThread;
import org.apache.hadoop.hbase.util.JVMClusterUtil.RegionServerThread;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * A real HBase in one JVM, on loopback and on the folder that is its argument. It runs each line of its input as a
 * command, and answers OK or with the error. The commands are the cases of the two switches below.
 */
public class HBaseShell {
  private static final byte[] ROW = Bytes.toBytes("row");

  private final Configuration conf = HBaseConfiguration.create();
  private final Map<String, Connection> connections = new HashMap<>();
  private LocalHBaseCluster cluster;
  private MasterThread master;
  private RegionServerThread newest;

  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    HBaseShell shell = new HBaseShell(args[0]);
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = lines.readLine()) != null; ) {
      try {
        shell.run(line.split(" "));
        answers.println("OK");
      } catch (Exception e) {
        e.printStackTrace();
        answers.println(e.toString().replace('\n', ' '));
      }
    }
    Runtime.getRuntime().halt(0);
  }

  HBaseShell(String folder) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true); // Or a second region server aborts over the names of its metrics.
    pairs(new String[] {
      "hbase.rootdir=file://" + folder + "/root", "hbase.tmp.dir=" + folder + "/tmp", "hadoop.tmp.dir=" + folder + "/tmp",
      "hbase.unsafe.stream.capability.enforce=false", "hbase.wal.provider=filesystem",
      "hbase.zookeeper.quorum=127.0.0.1", "hbase.master.hostname=localhost", "hbase.unsafe.regionserver.hostname=localhost",
      "hbase.master.ipc.address=127.0.0.1", "hbase.regionserver.ipc.address=127.0.0.1",
      "hbase.master.port=0", "hbase.regionserver.port=0", "hbase.master.info.port=-1", "hbase.regionserver.info.port=-1",
      "hbase.master.wait.on.regionservers.mintostart=1", "hbase.regionserver.msginterval=200", "hbase.client.pause=50",
      "hbase.regionserver.handler.count=5", "hfile.block.cache.size=0.05", "hbase.regionserver.global.memstore.size=0.1",
    }, 0).forEach(conf::set);
    conf.setInt("hbase.zookeeper.property.clientPort", new MiniZooKeeperCluster(conf).startup(new File(folder, "zookeeper")));
  }

  private void run(String[] words) throws Exception {
    switch (words[0]) {
      case "set": // KEY=VALUE..., for the servers that start later
        pairs(words, 1).forEach(conf::set);
        break;
      case "start": // A master and two region servers
        cluster = new LocalHBaseCluster(conf, 1, 2);
        cluster.startup();
        master = cluster.getMasters().get(0);
        break;
      case "restart-master":
        master.getMaster().stopMaster();
        master.join();
        master = cluster.addMaster(new Configuration(conf), 1);
        master.start();
        while (!master.getMaster().isInitialized() && master.isAlive()) {
          Thread.sleep(50);
        }
        break;
      case "add-server": // KEY=VALUE..., for this one alone
        Configuration own = new Configuration(conf);
        pairs(words, 1).forEach(own::set);
        newest = cluster.addRegionServer(own, cluster.getRegionServers().size());
        newest.start();
        newest.waitForServerOnline();
        break;
      case "stop-added-server":
        newest.getRegionServer().stop("asked to");
        newest.join();
        break;
      case "check-servers": // HOW-MANY should be running
        if (cluster.getLiveRegionServers().size() != Integer.parseInt(words[1]) || !master.isAlive()) {
          throw new IllegalStateException("a server has stopped");
        }
        break;
      default:
        Connection connection = connect(words[0]);
        try (Admin admin = connection.getAdmin(); Table table = connection.getTable(TableName.valueOf(words[2]))) {
          runAsUser(admin, table, words);
        }
    }
  }

  /** Runs USER VERB TABLE [FAMILY] [MORE]... */
  private static void runAsUser(Admin admin, Table table, String[] words) throws Exception {
    TableName name = table.getName();
    byte[] family = words.length > 3 ? Bytes.toBytes(words[3]) : null;
    switch (words[1]) {
      case "create-namespace":
        admin.createNamespace(NamespaceDescriptor.create(words[2]).addConfiguration(pairs(words, 3)).build());
        break;
      case "alter-namespace":
        admin.modifyNamespace(NamespaceDescriptor.create(words[2]).addConfiguration(pairs(words, 3)).build());
        break;
      case "create": // FAMILY,FAMILY KEY=VALUE...
        TableDescriptorBuilder created = TableDescriptorBuilder.newBuilder(name);
        Arrays.stream(words[3].split(",")).map(ColumnFamilyDescriptorBuilder::of).forEach(created::setColumnFamily);
        pairs(words, 4).forEach(created::setValue);
        admin.createTable(created.build());
        break;
      case "add-family": // FAMILY KEY=VALUE...
        ColumnFamilyDescriptorBuilder added = ColumnFamilyDescriptorBuilder.newBuilder(family);
        pairs(words, 4).forEach(added::setValue);
        admin.addColumnFamily(name, added.build());
        break;
      case "drop-family":
        admin.deleteColumnFamily(name, family);
        break;
      case "truncate":
        admin.disableTable(name);
        admin.truncateTable(name, false);
        break;
      case "drop":
        admin.disableTable(name);
        admin.deleteTable(name);
        break;
      case "put": // FAMILY ROWS
        List<Put> puts = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(words[4]); i++) {
          puts.add(new Put(Bytes.toBytes(i)).addColumn(family, ROW, ROW));
        }
        table.put(puts);
        break;
      case "get":
        table.get(family == null ? new Get(ROW) : new Get(ROW).addFamily(family));
        break;
      case "scan":
        try (ResultScanner rows = table.getScanner(new Scan().setCaching(1))) {
          rows.forEach(row -> { });
        }
        break;
      case "delete":
        table.delete(new Delete(ROW));
        break;
      case "increment":
        table.incrementColumnValue(ROW, family, Bytes.toBytes("count"), 1);
        break;
      case "append":
        table.append(new Append(ROW).addColumn(family, Bytes.toBytes("text"), ROW));
        break;
      case "put-if-absent":
        table.checkAndMutate(CheckAndMutate.newBuilder(ROW).ifNotExists(family, ROW).build(new Put(ROW).addColumn(family, ROW, ROW)));
        break;
      default:
        throw new IllegalArgumentException("there is no command " + words[1]);
    }
  }

  private Connection connect(String user) throws Exception {
    if (!connections.containsKey(user)) {
      connections.put(user, User.createUserForTesting(conf, user, new String[0])
          .runAs((PrivilegedExceptionAction<Connection>) () -> ConnectionFactory.createConnection(conf)));
    }
    return connections.get(user);
  }

  private static Map<String, String> pairs(String[] words, int first) {
    Map<String, String> pairs = new HashMap<>();
    Arrays.stream(words).skip(first).map(word -> word.split("=", 2)).forEach(pair -> pairs.put(pair[0], pair[1]));
    return pairs;
  }
}
