/**
 * Coprocessors that report HBase's tables and their use to Headwater.
 *
 * <p>HBase's own threads only count in memory or wake a {@link headwater.hbase.Worker}, which makes all requests.
 * No hook throws, as HBase would fail the client's call or abort the server.
 */
package headwater.hbase;
