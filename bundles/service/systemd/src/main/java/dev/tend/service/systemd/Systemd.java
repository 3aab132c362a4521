package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import java.util.Map;

/** The session with one systemd. It outlives restarts of the bus and of systemd itself. */
public final class Systemd implements Provider.Session {
  private final Events events = new Events();
  private final Link link;
  private final Units units;
  private final Jobs jobs;
  private final Startups startups;

  Systemd(Bus bus, Machine machine) throws Failure, InterruptedException {
    link = new Link(bus, events);
    units = new Units(bus, link, events);
    jobs = new Jobs(link, events, units, new Journal(bus, machine));
    startups = new Startups(bus, link, units, machine);
  }

  public Units units() {
    return units;
  }

  public Jobs jobs() {
    return jobs;
  }

  public Startups startups() {
    return startups;
  }

  /** Calls a method with strings and booleans. Returns false if it knows no such thing. */
  public boolean call(Daemon daemon, String method, Object... arguments)
      throws Failure, InterruptedException {
    Reply reply = link.ask(daemon.call(method, arguments));
    // The bus passes on NoSuchUnit when it cannot start the daemon.
    if (reply.foundNothing() && !reply.error().equals("NoSuchUnit")) {
      return false;
    }
    reply.require(daemon);
    return true;
  }

  public Map<?, ?> properties(Daemon daemon) throws Failure, InterruptedException {
    return link.ask(Call.properties(daemon, daemon.path, daemon.face)).require(daemon).map();
  }

  /** Signals when the unit's state, or any unit's files, may have changed. */
  public Subscription watch(UnitName unit, Signal signal) {
    return events.watch(unit.objectPath(), signal::changed, signal::lost);
  }

  /** Signals when hostnamed changes a name. */
  public Subscription watchHostnames(Signal signal) {
    return events.watch(Daemon.HOSTNAMED.path, signal::changed, signal::lost);
  }

  /** Signals when a machine of this name comes to machined, or leaves. */
  public Subscription watchMachine(String name, Signal signal) {
    return events.watch(name, signal::changed, signal::lost);
  }

  @Override
  public void close() throws InterruptedException {
    events.close();
    link.close();
  }
}
