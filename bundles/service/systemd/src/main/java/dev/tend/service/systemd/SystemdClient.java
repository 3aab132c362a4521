package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import java.util.Map;

/** The session with one systemd. It outlives restarts of the bus and of systemd itself. */
public final class SystemdClient implements Provider.Session {
  private final SignalDispatcher signals = new SignalDispatcher();
  private final ReconnectingConnection connection;
  private final UnitLoader units;
  private final UnitJobs jobs;
  private final UnitEnablement enablement;

  SystemdClient(Bus bus, Machine machine) throws Failure, InterruptedException {
    connection = new ReconnectingConnection(bus, signals);
    units = new UnitLoader(bus, connection, signals);
    jobs = new UnitJobs(connection, signals, units, new UnitJournal(bus, machine));
    enablement = new UnitEnablement(bus, connection, units, machine);
  }

  public UnitLoader units() {
    return units;
  }

  public UnitJobs jobs() {
    return jobs;
  }

  public UnitEnablement enablement() {
    return enablement;
  }

  /** Calls a method with strings and booleans. Returns false if it knows no such thing. */
  public boolean call(SystemdDaemon daemon, String method, Object... arguments)
      throws Failure, InterruptedException {
    BusReply reply = connection.call(daemon.call(method, arguments));
    // The bus passes on NoSuchUnit when it cannot start the daemon.
    if (reply.isNotFound() && !reply.error().equals("NoSuchUnit")) {
      return false;
    }
    reply.requireSuccess(daemon);
    return true;
  }

  public Map<?, ?> properties(SystemdDaemon daemon) throws Failure, InterruptedException {
    return connection
        .call(BusCall.properties(daemon, daemon.path, daemon.interfaceName))
        .requireSuccess(daemon)
        .map();
  }

  /** Signals when the unit's state, or any unit's files, may have changed. */
  public Subscription watch(UnitName unit, Signal signal) {
    return signals.watch(unit.objectPath(), signal::changed, signal::lost);
  }

  /** Signals when hostnamed changes a name. */
  public Subscription watchHostnames(Signal signal) {
    return signals.watch(SystemdDaemon.HOSTNAMED.path, signal::changed, signal::lost);
  }

  /** Signals when a machine of this name comes to machined, or leaves. */
  public Subscription watchMachine(String name, Signal signal) {
    return signals.watch(name, signal::changed, signal::lost);
  }

  @Override
  public void close() throws InterruptedException {
    signals.close();
    connection.close();
  }
}
