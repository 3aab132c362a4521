package dev.tend.service.systemd;

import static dev.tend.service.systemd.SystemdDaemon.HOSTNAMED;
import static dev.tend.service.systemd.SystemdDaemon.MACHINED;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import java.util.EnumMap;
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

  /** All three names of the machine. One that is not set is empty. */
  public Map<HostnameType, String> hostnames() throws Failure, InterruptedException {
    BusCall call = BusCall.properties(HOSTNAMED, HOSTNAMED.path, HOSTNAMED.interfaceName);
    Map<?, ?> properties = connection.call(call).requireSuccess(HOSTNAMED).map();
    Map<HostnameType, String> names = new EnumMap<>(HostnameType.class);
    for (HostnameType type : HostnameType.values()) {
      names.put(type, properties.get(type.property) instanceof String name ? name : "");
    }
    return names;
  }

  /** Asks hostnamed to set a name, or to unset it if it is empty. It may ignore a transient one. */
  public void setHostname(HostnameType type, String name) throws Failure, InterruptedException {
    var _ = callIfFound(HOSTNAMED, "Set" + type.property, name, false);
  }

  /** Whether machined knows a running container or virtual machine of this name. */
  public boolean isMachineRunning(String name) throws Failure, InterruptedException {
    return callIfFound(MACHINED, "GetMachine", name);
  }

  /** Whether machined has an image of this name, as in /var/lib/machines. */
  public boolean hasMachineImage(String name) throws Failure, InterruptedException {
    return callIfFound(MACHINED, "GetImage", name);
  }

  /** Asks machined to end all processes of a machine, if it runs. It does not wait for that. */
  public void terminateMachine(String name) throws Failure, InterruptedException {
    var _ = callIfFound(MACHINED, "TerminateMachine", name);
  }

  /** Returns false if the daemon does not know the thing that the call names. */
  private boolean callIfFound(SystemdDaemon daemon, String method, Object... arguments)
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
    return signals.watch(HOSTNAMED.path, signal::changed, signal::lost);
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
