package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import java.util.Map;

/**
 * The session with one systemd, which a kind gets from {@code context.use(bus)}. It is safe for
 * many threads, and outlives restarts of the bus and of systemd itself. Whatever systemd refuses is
 * thrown as a {@link Failure} that names the cure.
 */
public final class SystemdClient implements Provider.Session {
  private final SignalDispatcher signals;
  private final BusChannel connection;
  private final UnitLoader units;
  private final UnitJobs jobs;
  private final UnitEnablement enablement;

  SystemdClient(Bus bus, Machine machine, BusChannel connection, SignalDispatcher signals) {
    this.connection = connection;
    this.signals = signals;
    units = new UnitLoader(bus, connection, signals);
    jobs = new UnitJobs(connection, signals, units, new UnitJournal(bus, machine));
    enablement = new UnitEnablement(bus, connection, units, machine);
  }

  /** Finds units, and has systemd read their files again. */
  public UnitLoader units() {
    return units;
  }

  /** Starts and stops units. */
  public UnitJobs jobs() {
    return jobs;
  }

  /** Enables, disables and masks units. */
  public UnitEnablement enablement() {
    return enablement;
  }

  /** A daemon's own properties, as strings, longs, booleans, and lists and maps of them. */
  public Map<?, ?> properties(SystemdDaemon daemon) throws Failure, InterruptedException {
    BusCall call = BusCall.properties(daemon, daemon.path, daemon.interfaceName);
    return connection.call(call).requireSuccess(daemon).map();
  }

  /**
   * Calls a method of a daemon. It is called again if the bus restarts before the reply.
   *
   * @param arguments strings, booleans, and lists of strings
   * @return false if the daemon does not know the machine, image or file that the call names
   */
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

  /** Signals when the unit's state, or any unit's files, may have changed. */
  public Subscription watch(UnitName unit, Signal signal) {
    return signals.watch(unit.objectPath(), signal::changed, signal::lost);
  }

  /** Signals when hostnamed changes a name. */
  public Subscription watchHostnames(Signal signal) {
    return signals.watch(SystemdDaemon.HOSTNAMED.path, signal::changed, signal::lost);
  }

  /** Signals when a machine of this name starts or stops. */
  public Subscription watchMachine(String name, Signal signal) {
    return signals.watch(name, signal::changed, signal::lost);
  }

  @Override
  public void close() throws InterruptedException {
    signals.close();
    connection.close();
  }
}
