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

/** Finds the change that restores a domain to what the ledger remembers. */
record DomainUndo(DomainClient domain, VirtSpec want, Past past, DomainChangeBuilder route) {
  Finding run() throws IOException, InterruptedException {
    String former = prior(DomainChangeBuilder.DOMAIN).orElse(null);
    if (former == null) {
      return Finding.inOrder();
    }
    FoundDomain found = domain.find().orElse(null);
    if (found == null) {
      return former.equals(DomainChangeBuilder.NONE) || prior(DomainChangeBuilder.REMOVED).isEmpty()
          ? Finding.inOrder()
          : recreate();
    }
    boolean made = former.equals(DomainChangeBuilder.NONE);
    if (made ? !found.stored().isMadeByTend() : !found.stored().uuid().equals(former)) {
      return Finding.spared("another domain has taken the name");
    }
    List<DomainProperty> properties =
        made ? List.of(DomainProperty.values()) : toRestore(found.stored());
    for (DomainProperty property : properties) {
      if (!isAsLeft(property, found.stored())) {
        return Finding.spared("the domain's " + property.field() + " is not as Tend left it");
      }
    }
    if (made) {
      route.remove(found);
    } else {
      restore(found, properties);
    }
    return route.finding();
  }

  private Finding recreate() throws IOException {
    DomainDefinition definition = backup(DomainChangeBuilder.REMOVED);
    for (DomainProperty property : toRestore(definition)) {
      property.copy(backup(property.field()), definition);
    }
    boolean persistent = !prior(DomainChangeBuilder.TRANSIENT).equals(Optional.of("true"));
    route.create(
        new DomainChangeBuilder.Goal(
            definition, persistent, formerPower().orElse(PowerState.SHUTOFF)));
    return route.finding();
  }

  private void restore(FoundDomain found, List<DomainProperty> properties)
      throws IOException, InterruptedException {
    DomainDefinition definition = found.stored().copy();
    for (DomainProperty property : properties) {
      property.copy(backup(property.field()), definition);
    }
    PowerState power =
        isAsLeft(DomainChangeBuilder.STATE, found.power())
            ? formerPower().orElse(found.power())
            : found.power();
    boolean persistent =
        prior(DomainChangeBuilder.TRANSIENT).map("false"::equals).orElse(found.persistent())
            || power == PowerState.SHUTOFF;
    route.update(found, new DomainChangeBuilder.Goal(definition, persistent, power), false);
    DomainDefinition live = found.live().orElse(null);
    if (live == null || power == PowerState.SHUTOFF) {
      return;
    }
    if (properties.contains(DomainProperty.CPUS) && want.plugsCpus()) {
      route.plugCpus(live, definition.cpus());
    }
    if (properties.contains(DomainProperty.MEMORY)) {
      route.resizeMemory(live, definition.memory());
    }
  }

  private List<DomainProperty> toRestore(DomainDefinition found) {
    return Stream.of(DomainProperty.values())
        .filter(property ->
            prior(property.field()).filter(it -> !it.equals(property.valueIn(found))).isPresent())
        .toList();
  }

  /** libvirt adds to what Tend writes, such as a MAC, so a match with the fields counts too. */
  private boolean isAsLeft(DomainProperty property, DomainDefinition found) {
    DefinitionEditor editor = new DefinitionEditor(want);
    return isAsLeft(property.field(), property.valueIn(found))
        || (editor.manages(property, found)
            && property.valueIn(found).equals(property.valueIn(editor.applyTo(found))));
  }

  private boolean isAsLeft(String key, Object found) {
    return past.left().get(key).map(Value::toString).equals(Optional.of(found.toString()));
  }

  /** A guest that had crashed or was asleep is restored as running. */
  private Optional<PowerState> formerPower() {
    return prior(DomainChangeBuilder.STATE)
        .map(PowerState::named)
        .map(power ->
            power == PowerState.CRASHED || power == PowerState.ASLEEP ? PowerState.RUNNING : power);
  }

  private Optional<String> prior(String key) {
    return past.prior().get(key).map(Value::toString);
  }

  private DomainDefinition backup(String key) throws IOException {
    try (InputStream xml =
        past.backup(key)
            .orElseThrow(
                () -> new Failure("the ledger has lost the domain's earlier definition"))) {
      return DomainDefinition.parse(new String(xml.readAllBytes(), UTF_8));
    }
  }
}
