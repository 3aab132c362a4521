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
 * The cluster, as a server with quorum has just told it.
 *
 * @param idealSize empty unless Tend runs this cluster
 * @param endpoints the client URLs to use, the best one first
 * @param full whether etcd has raised its alarm for space, which holds for all members
 * @param version that of its oldest member that answers
 */
record View(
    long cluster,
    long leader,
    Optional<Integer> idealSize,
    List<Seat> seats,
    List<Offer> offers,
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

  /** Written after each change of membership, which etcd itself tells no watcher. */
  static final String CHANGED = KEYS + "changed";

  static Store.Put size(int size) {
    return new Store.Put(SIZE, Bytes.utf8(Integer.toString(size)), Store.NO_LEASE);
  }

  static void announceChange(Store store) throws Failure, InterruptedException {
    var _ =
        store.commit(
            List.of(), List.of(new Store.Put(CHANGED, Bytes.utf8("true"), Store.NO_LEASE)));
  }

  Optional<Seat> seat(long id) {
    return seats.stream().filter(seat -> seat.id() == id).findFirst();
  }

  List<Seat> voters() {
    return seats.stream().filter(Seat::voting).toList();
  }

  Optional<Offer> offerFor(Seat seat) {
    return offers.stream().filter(offer -> offer.isFor(seat)).findFirst();
  }

  boolean isLeaving(Seat seat) {
    return offerFor(seat).filter(Offer::leaving).isPresent();
  }

  /** The offers of hosts that stay, and have no seat. */
  List<Offer> spares() {
    return offers.stream()
        .filter(offer -> !offer.leaving() && seats.stream().noneMatch(offer::isFor))
        .toList();
  }

  /** The spares that the cluster would let in. */
  List<Offer> compatibleSpares() {
    return spares().stream().filter(Offer::compatible).toList();
  }

  /** Why volunteers cannot run their servers, by their names. */
  Map<String, String> problemsOfHosts() {
    Map<String, String> problems = new TreeMap<>();
    offers.forEach(offer -> offer.problem().ifPresent(why -> problems.put(offer.host(), why)));
    return problems;
  }

  /** A healthy voter, other than the leader, whose Tend stays and would steer the membership. */
  Optional<Seat> heir() {
    return voters().stream()
        .filter(seat -> seat.id() != leader && seat.healthy())
        .filter(seat -> offerFor(seat).isPresent() && !isLeaving(seat))
        .findFirst();
  }
}
