package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.host.cluster.Cluster;
import dev.tend.world.etcd.client.Etcd;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The store of a host in a cluster, and an operator's hold on that cluster. */
final class ClusterStore implements Store, Cluster {
  private final StoreContext context;
  private final Setup setup;
  private final Memory memory;
  private final Etcd.Connector connector;
  private final Etcd etcd;
  private final Gate gate;
  private final Keeper keeper;
  private final Subscription relay;

  ClusterStore(StoreContext context, Setup setup, Memory memory, Etcd.Connector connector)
      throws Failure {
    this.context = context;
    this.setup = setup;
    this.memory = memory;
    this.connector = connector;
    // The gate names the real endpoints before it lets a call through.
    URI nowhere = URI.create(setup.security().mode().scheme() + "://unknown.invalid:2379");
    etcd = connector.connect(List.of(nowhere), setup.security().credentials());
    gate = new Gate(etcd);
    relay = openRelay(setup, connector, gate);
    keeper = new Keeper(context, setup, memory, connector, etcd, gate);
    keeper.start();
  }

  /** An initiator asks for this, so that its remote hosts never hold the cluster's credentials. */
  private static Subscription openRelay(Setup setup, Etcd.Connector connector, Gate gate)
      throws Failure {
    String port = setup.options().get("relay-port");
    String guests = setup.options().get("relay-credentials");
    if (port == null || guests == null) {
      return () -> {};
    }
    return connector.relay(
        Integer.parseInt(port), Path.of(guests), gate::endpoints, setup.security().credentials());
  }

  @Override
  public Optional<Entry> get(String key) throws Failure, InterruptedException {
    return gate.pass().get(key);
  }

  @Override
  public Changes read(String prefix) throws Failure, InterruptedException {
    return gate.pass().read(prefix);
  }

  @Override
  public OptionalLong commit(List<Condition> conditions, List<Write> writes)
      throws Failure, InterruptedException {
    return gate.pass().commit(conditions, writes);
  }

  @Override
  public Watch watch(String prefix, Signal signal) {
    return gate.watch(prefix, signal);
  }

  @Override
  public long grant(Duration time) throws Failure, InterruptedException {
    return gate.pass().grant(time);
  }

  @Override
  public boolean renew(long lease) throws Failure, InterruptedException {
    return gate.pass().renew(lease);
  }

  @Override
  public void revoke(long lease) throws Failure, InterruptedException {
    gate.pass().revoke(lease);
  }

  @Override
  public Roll roll() throws InterruptedException {
    return switch (survey()) {
      case Scout.Found(View view, _) ->
          new Roll(
              view.seats().stream()
                  .map(seat ->
                      member(
                          seat,
                          view.offerFor(seat).map(Offer::host).orElse(seat.label()),
                          view.leader()))
                  .toList(),
              view.idealSize(),
              view.spares().stream().map(Offer::host).toList(),
              view.problemsOfHosts(),
              view.full() ? Optional.of(View.FULL) : Optional.empty());
      case Scout.Lost lost ->
          new Roll(
              lost.seats().stream().map(seat -> member(seat, seat.label(), 0)).toList(),
              Optional.empty(),
              List.of(),
              Map.of(),
              Optional.of(lost.why()));
    };
  }

  private static Member member(Seat seat, String name, long leader) {
    return new Member(
        name,
        seat.voting(),
        seat.id() == leader,
        leader != 0 && seat.healthy(),
        seat.state() != Seat.State.SILENT,
        seat.clientUrls());
  }

  @Override
  public void resize(int idealSize) throws Failure, InterruptedException {
    refuseUnderNoop();
    if (view().idealSize().isEmpty()) {
      throw new Failure("Tend does not run this etcd, and leaves its members alone");
    }
    var _ = commit(List.of(), List.of(View.size(idealSize)));
  }

  @Override
  public boolean expel(String host) throws Failure, InterruptedException {
    refuseUnderNoop();
    View view = view();
    List<Seat> seats =
        view.seats().stream()
            .filter(seat -> view.idealSize().isPresent() && seat.name().equals(host))
            .toList();
    if (seats.stream().anyMatch(Seat::healthy)) {
      throw new Failure("the server of " + host + " is running; stop its Tend first");
    }
    for (Seat seat : seats) {
      gate.pass().remove(seat.id());
      View.announceChange(this);
    }
    return !seats.isEmpty();
  }

  @Override
  public void recover() throws Failure, InterruptedException {
    DataFolder data = new DataFolder(context.folder());
    if (survey() instanceof Scout.Found) {
      throw new Failure("the cluster has quorum, and needs no recovery");
    }
    if (!data.holdsMember()
        || memory.seats().stream()
            .anyMatch(seat -> seat.id() == memory.member() && !seat.voting())) {
      throw new Failure(
          "this host holds no voter's data; recover on one that tend cluster status lists as a voter");
    }
    try {
      Files.write(data.recoveryRequest(), new byte[0]);
    } catch (IOException e) {
      throw new Failure(data.recoveryRequest() + " cannot be written");
    }
  }

  private void refuseUnderNoop() throws Failure {
    if (context.noop()) {
      throw new Failure("nothing is written to the World under noop");
    }
  }

  private View view() throws Failure, InterruptedException {
    return switch (survey()) {
      case Scout.Found found -> found.view();
      case Scout.Lost lost -> throw new Failure(lost.why());
    };
  }

  /** The first questions of a process are slow, so a second survey must agree that all is lost. */
  private Scout.Sighting survey() throws InterruptedException {
    try (Scout scout = new Scout(context, setup, memory, null, connector, etcd)) {
      Scout.Sighting first = scout.survey();
      return first instanceof Scout.Found ? first : scout.survey();
    }
  }

  @Override
  public void close() {
    relay.close();
    keeper.stop();
  }
}
