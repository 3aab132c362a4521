package dev.tend.resource.virt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the way back to what the ledger remembers of a domain. */
record Undo(Domain domain, Spec want, Past past, Route route) {
  Finding run() throws IOException, InterruptedException {
    String former = prior(Route.DOMAIN).orElse(null);
    if (former == null) {
      return Finding.inOrder();
    }
    Guest found = domain.find().orElse(null);
    if (found == null) {
      return former.equals(Route.NONE) || prior(Route.REMOVED).isEmpty()
          ? Finding.inOrder()
          : bringBack();
    }
    boolean made = former.equals(Route.NONE);
    if (made ? !found.stored().isMadeByTend() : !found.stored().uuid().equals(former)) {
      return Finding.spared("another domain has taken the name");
    }
    List<Part> parts = made ? List.of(Part.values()) : toRestore(found.stored());
    for (Part part : parts) {
      if (!isAsLeft(part, found.stored())) {
        return Finding.spared("the domain's " + part.field() + " is not as Tend left it");
      }
    }
    if (made) {
      route.remove(found);
    } else {
      restore(found, parts);
    }
    return route.finding();
  }

  private Finding bringBack() throws IOException {
    Definition definition = backup(Route.REMOVED);
    for (Part part : toRestore(definition)) {
      part.copy(backup(part.field()), definition);
    }
    boolean persistent = !prior(Route.TRANSIENT).equals(Optional.of("true"));
    route.create(new Route.Goal(definition, persistent, formerPower().orElse(Power.SHUTOFF)));
    return route.finding();
  }

  private void restore(Guest found, List<Part> parts) throws IOException, InterruptedException {
    Definition definition = found.stored().copy();
    for (Part part : parts) {
      part.copy(backup(part.field()), definition);
    }
    Power power =
        isAsLeft(Route.STATE, found.power()) ? formerPower().orElse(found.power()) : found.power();
    boolean persistent =
        prior(Route.TRANSIENT).map("false"::equals).orElse(found.persistent())
            || power == Power.SHUTOFF;
    route.update(found, new Route.Goal(definition, persistent, power), false);
    Definition live = found.live().orElse(null);
    if (live == null || power == Power.SHUTOFF) {
      return;
    }
    if (parts.contains(Part.CPUS) && want.plugsCpus()) {
      route.plug(live, definition.cpus());
    }
    if (parts.contains(Part.MEMORY)) {
      route.resize(live, definition.memory());
    }
  }

  private List<Part> toRestore(Definition found) {
    return Stream.of(Part.values())
        .filter(part -> prior(part.field()).filter(it -> !it.equals(part.in(found))).isPresent())
        .toList();
  }

  /** libvirt adds to what Tend writes, such as a MAC, so fitting the fields counts too. */
  private boolean isAsLeft(Part part, Definition found) {
    Blueprint blueprint = new Blueprint(want);
    return isAsLeft(part.field(), part.in(found))
        || (blueprint.decides(part, found)
            && part.in(found).equals(part.in(blueprint.applyTo(found))));
  }

  private boolean isAsLeft(String key, Object found) {
    return past.left().get(key).map(Value::toString).equals(Optional.of(found.toString()));
  }

  /** A crash or a sleep cannot be put back. */
  private Optional<Power> formerPower() {
    return prior(Route.STATE)
        .map(Power::named)
        .map(power -> power == Power.CRASHED || power == Power.ASLEEP ? Power.RUNNING : power);
  }

  private Optional<String> prior(String key) {
    return past.prior().get(key).map(Value::toString);
  }

  private Definition backup(String key) throws IOException {
    try (InputStream xml =
        past.backup(key)
            .orElseThrow(
                () -> new Failure("the ledger has lost the domain's earlier definition"))) {
      return Definition.parse(new String(xml.readAllBytes(), UTF_8));
    }
  }
}
