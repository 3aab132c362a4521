package dev.tend.control.command;

import dev.tend.api.Failure;
import dev.tend.control.output.Console;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.host.cluster.Cluster;
import java.util.List;
import java.util.Optional;

/** What {@code tend cluster} and the shell's {@code cluster:*} do. Each gives the text to print. */
public final class ClusterOperations {
  public static final int MAX_SIZE = 99;

  private final WorldAdmin desk;
  private final Cluster cluster;

  public ClusterOperations(WorldAdmin desk) throws Failure, InterruptedException {
    if (!(desk.store() instanceof Cluster found)) {
      throw new Failure("this Tend is in no cluster; start it with --seeds, or with --world etcd");
    }
    this.desk = desk;
    cluster = found;
  }

  public String status(boolean json) throws InterruptedException {
    Cluster.Roll roll = cluster.roll();
    List<WorldAdmin.Host> hosts = List.of();
    if (roll.problem().isEmpty() || roll.members().stream().anyMatch(Cluster.Member::healthy)) {
      try {
        hosts = desk.hosts();
      } catch (Failure failure) {
        roll =
            new Cluster.Roll(
                roll.members(),
                roll.idealSize(),
                roll.spares(),
                roll.problemsOfHosts(),
                Optional.of(failure.message()));
      }
    }
    return json ? ClusterView.json(roll, hosts) : ClusterView.text(roll, hosts);
  }

  public String retire(String host, boolean json) throws Failure, InterruptedException {
    // The desk refuses a host that is connected, and one of which it holds nothing.
    boolean known = desk.hosts().stream().map(WorldAdmin.Host::name).anyMatch(host::equals);
    if (known) {
      desk.retire(host);
    }
    boolean member = cluster.expel(host);
    if (!known && !member) {
      desk.retire(host);
    }
    return json
        ? JsonViews.of(JsonViews.object("name", host, "retired", true, "server_removed", member))
        : "retired " + Console.escape(host) + (member ? ", and removed its server" : "");
  }

  public String resize(String size, boolean json) throws Failure, InterruptedException {
    int number = size.matches("\\d{1,9}") ? Integer.parseInt(size) : 0;
    if (number < 1 || number > MAX_SIZE) {
      throw new Failure(
          "the size must be a whole number from 1 to " + MAX_SIZE + ", not \"" + size + "\"");
    }
    cluster.resize(number);
    return json
        ? JsonViews.of(JsonViews.object("ideal_size", number))
        : "the ideal size is now " + number;
  }

  public String recover(boolean json) throws Failure, InterruptedException {
    cluster.recover();
    return json
        ? JsonViews.of(JsonViews.object("recovering", true))
        : "this host's server becomes the only member: now if its Tend runs, else when that starts";
  }
}
