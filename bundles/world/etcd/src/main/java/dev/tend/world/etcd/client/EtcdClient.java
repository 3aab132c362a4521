package dev.tend.world.etcd.client;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Disk;
import dev.tend.api.world.Store;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A connection to an etcd cluster: its keys, and its members. Every call ends within a few seconds.
 * A change of membership that failed may still have been made.
 */
public interface EtcdClient extends Store {
  /** Ends the message of a call that failed because the server is not one to trust. */
  String UNTRUSTED = "has a certificate that has expired or is not from the CA in ca.pem";

  /** The service that makes connections. */
  interface Connector {
    /**
     * Returns at once; nothing is sent before the first call.
     *
     * @param endpoints client URLs, the preferred one first
     * @param credentials a folder with ca.pem, cert.pem and key.pem, for the https URLs
     * @throws Failure if the credentials cannot be used, or an https URL has none
     */
    EtcdClient connect(List<URI> endpoints, Optional<Path> credentials) throws Failure;

    /**
     * Listens on a port of loopback for holders of the guests' credentials, and connects each to
     * the first of the servers that answers, with credentials that the guest never sees.
     */
    Subscription relay(
        int port, Path guestCredentials, Supplier<List<URI>> servers, Optional<Path> credentials)
        throws Failure;

    /**
     * Changes the scheme of the members' URLs in a stopped server's data, so that they can meet.
     */
    void migratePeerUrls(Path dataDirectory, String scheme, Disk disk)
        throws IOException, InterruptedException;
  }

  /** A member of the cluster. One that has never started has no name and no client URLs. */
  record Member(long id, String name, List<URI> peerUrls, List<URI> clientUrls, boolean learner) {}

  /** A new member, and all the members with it, which it must be told when it starts. */
  record Added(Member member, List<Member> members) {}

  /**
   * What one server says of itself.
   *
   * @param leader the leader's id, or 0 if it knows none
   * @param errors such as "etcdserver: no leader" and alarms
   */
  record Health(
      long cluster,
      long member,
      long leader,
      long raftIndex,
      boolean learner,
      String version,
      List<String> errors) {}

  /** Uses these client URLs from now on. Calls and watches carry on. */
  void setEndpoints(List<URI> endpoints) throws Failure;

  /** The members, as a server that has a leader knows them. */
  List<Member> members() throws Failure, InterruptedException;

  Added addLearner(List<URI> peerUrls) throws Failure, InterruptedException;

  /** Gives a learner a vote. Returns false if it has not caught up yet. */
  boolean promote(long member) throws Failure, InterruptedException;

  /** Removes a member, if it is one. */
  void remove(long member) throws Failure, InterruptedException;

  /** Gives a member other peer URLs. */
  void updatePeerUrls(long member, List<URI> peerUrls) throws Failure, InterruptedException;

  /** Has the leader hand over to this voting member. */
  void moveLeader(long member) throws Failure, InterruptedException;

  /** Drops all history. Its space is used again, but the files do not shrink. */
  void compact() throws Failure, InterruptedException;

  /** Asks one server, once. It need not be among the endpoints, and may be a learner. */
  Health health(URI endpoint) throws Failure, InterruptedException;
}
