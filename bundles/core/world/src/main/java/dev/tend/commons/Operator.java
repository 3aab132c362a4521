package dev.tend.commons;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import dev.tend.api.world.Store;
import dev.tend.api.world.World;
import dev.tend.engine.inner.WorldAdmin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What an operator does to the World. */
record Operator(Link link, boolean ownsLink) implements WorldAdmin {
  private Mirror current() throws Failure, InterruptedException {
    link.awaitContact(Duration.ofMinutes(1));
    link.contact.requireCurrent();
    return link.mirror;
  }

  @Override
  public World world() throws Failure, InterruptedException {
    var _ = current();
    return link.world();
  }

  @Override
  public SortedMap<String, SortedMap<String, String>> entries()
      throws Failure, InterruptedException {
    SortedMap<String, SortedMap<String, String>> entries = new TreeMap<>();
    for (Store.Entry entry : current().under(Keys.HOSTS)) {
      Keys.OfHost own = Keys.OfHost.parse(entry.key());
      if (own != null && own.rest().startsWith(Keys.ENTRIES)) {
        String key = Keys.unescape(own.rest().substring(Keys.ENTRIES.length()));
        if (key != null) {
          entries
              .computeIfAbsent(key, _ -> new TreeMap<>())
              .put(own.host(), Codec.text(entry.value()));
        }
      }
    }
    return entries;
  }

  @Override
  public Store store() throws Failure {
    return link.pen().store();
  }

  @Override
  public List<Host> hosts() throws Failure, InterruptedException {
    Mirror mirror = current();
    Map<String, Integer> exports = mirror.countExportsByHost();
    List<Host> hosts = new ArrayList<>();
    sessionsByHost(mirror)
        .forEach((name, session) ->
            hosts.add(
                new Host(
                    name,
                    session.isPresent(),
                    mirror.get(Keys.host(name) + Keys.FACTS) != null,
                    exports.getOrDefault(name, 0))));
    return hosts;
  }

  /** A lock may be all that is left of a host. */
  private static Map<String, Optional<Store.Entry>> sessionsByHost(Mirror mirror) {
    Map<String, Optional<Store.Entry>> sessions = mirror.ofEachHost(Keys.SESSION);
    for (Store.Entry slot : mirror.under(Keys.LOCKS)) {
      sessions.putIfAbsent(new LockSlot(slot).host(), Optional.empty());
    }
    return sessions;
  }

  @Override
  public void retire(String host) throws Failure, InterruptedException {
    List<String> names = hosts().stream().map(Host::name).toList();
    if (!names.contains(host)) {
      throw new Failure(
          "the World holds nothing of a host \"" + host + "\"" + Spelling.hint(host, names));
    }
    Store.Condition silent = Pen.unchanged(Keys.host(host) + Keys.SESSION, null);
    if (current().ofEachHost(Keys.SESSION).containsKey(host)
        && !link.penForDirectWrite()
            .commit(List.of(silent), List.of(new Store.DeleteAll(Keys.host(host))))) {
      throw new Failure(
          "the Tend of "
              + host
              + " is connected, and would publish again; stop it first, or if it has just died wait 10 seconds");
    }
    var _ = free(Keys.LOCKS, Optional.of(host));
  }

  @Override
  public SortedMap<String, List<String>> locks() throws Failure, InterruptedException {
    SortedMap<String, List<String>> locks = new TreeMap<>();
    for (Store.Entry slot : current().under(Keys.LOCKS)) {
      LockSlot held = new LockSlot(slot);
      locks.computeIfAbsent(held.lock(), _ -> new ArrayList<>()).add(held.host());
    }
    return locks;
  }

  @Override
  public List<String> unlock(String name, Optional<String> host)
      throws Failure, InterruptedException {
    return free(Keys.lock(name), host);
  }

  private List<String> free(String prefix, Optional<String> host)
      throws Failure, InterruptedException {
    List<String> holders = new ArrayList<>();
    for (Store.Entry slot : current().under(prefix)) {
      String holder = new LockSlot(slot).host();
      if (host.orElse(holder).equals(holder) && link.penForDirectWrite().delete(slot)) {
        holders.add(holder);
      }
    }
    return holders;
  }

  @Override
  public void close() {
    if (ownsLink) {
      link.close();
    }
  }
}
