package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The state of the cluster, as a server with quorum has just reported it.
 *
 * @param idealSize empty unless Tend runs this cluster
 * @param endpoints the client URLs to use, the best one first
 * @param full whether etcd has raised its alarm for space, which holds for all members
 * @param version that of its oldest member that answers
 */
record ClusterView(
    long cluster,
    long leader,
    Optional<Integer> idealSize,
    List<ClusterMember> members,
    List<ServerOffer> offers,
    List<URI> endpoints,
    boolean full,
    Optional<EtcdVersion> version) {
  static final String FULL =
      "etcd is out of space, and refuses all writes; compact it, defragment every member, and run etcdctl alarm disarm";

  // These keys are a stored format: docs/cluster.md describes it.
  static final String KEYS = "/tend/v1/cluster/";
  static final String SIZE = KEYS + "size";
  static final String INVITATION = KEYS + "invitation";
  static final String OFFERS = KEYS + "offers/";

  /** This key is written after each change of membership, since etcd reports those to no watch. */
  static final String CHANGED = KEYS + "changed";

  static Store.Put putIdealSize(int size) {
    return new Store.Put(SIZE, Bytes.utf8(Integer.toString(size)), Store.NO_LEASE);
  }

  static void announceChange(Store store) throws Failure, InterruptedException {
    store.commit(List.of(), List.of(new Store.Put(CHANGED, Bytes.utf8("true"), Store.NO_LEASE)));
  }

  Optional<ClusterMember> member(long id) {
    return members.stream().filter(member -> member.id() == id).findFirst();
  }

  List<ClusterMember> voters() {
    return members.stream().filter(ClusterMember::voting).toList();
  }

  Optional<ServerOffer> offerFor(ClusterMember member) {
    return offers.stream().filter(offer -> offer.isFor(member)).findFirst();
  }

  boolean isLeaving(ClusterMember member) {
    return offerFor(member).filter(ServerOffer::leaving).isPresent();
  }

  /** The offers of hosts that are not members and are not leaving. */
  List<ServerOffer> spares() {
    return offers.stream()
        .filter(offer -> !offer.leaving() && members.stream().noneMatch(offer::isFor))
        .toList();
  }

  /** The spares that the cluster would let in. */
  List<ServerOffer> compatibleSpares() {
    return spares().stream().filter(ServerOffer::compatible).toList();
  }

  /** Why volunteers cannot run their servers, by their names. */
  Map<String, String> problemsOfHosts() {
    Map<String, String> problems = new TreeMap<>();
    offers.forEach(offer -> offer.problem().ifPresent(why -> problems.put(offer.host(), why)));
    return problems;
  }

  /** A healthy voter, other than the leader, whose Tend stays and can manage the membership. */
  Optional<ClusterMember> nextLeader() {
    return voters().stream()
        .filter(member -> member.id() != leader && member.healthy())
        .filter(member -> offerFor(member).isPresent() && !isLeaving(member))
        .findFirst();
  }
}
