package dev.tend.resource.virt;

import static dev.tend.resource.virt.DomainChangeBuilder.DOMAIN;
import static dev.tend.resource.virt.DomainChangeBuilder.NONE;
import static dev.tend.resource.virt.DomainChangeBuilder.REMOVED;
import static dev.tend.resource.virt.DomainChangeBuilder.STATE;
import static dev.tend.resource.virt.DomainChangeBuilder.TRANSIENT;
import static java.util.function.Predicate.not;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Finding;
import dev.tend.kit.PropertyHistory;
import dev.tend.resource.virt.DomainChangeBuilder.Goal;
import dev.tend.resource.virt.DomainClient.FoundDomain;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the change that restores a domain to what the ledger remembers. */
record DomainUndo(
    DomainClient domain, VirtSpec want, PropertyHistory history, DomainChangeBuilder builder) {
  Finding find() throws IOException, InterruptedException {
    String former = history.prior(DOMAIN).orElse(null);
    if (former == null) {
      return Finding.inOrder();
    }
    boolean made = former.equals(NONE);
    FoundDomain found = domain.find().orElse(null);
    if (found == null) {
      return made || history.prior(REMOVED).isEmpty() ? Finding.inOrder() : recreate();
    }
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
      builder.remove(found);
    } else {
      restore(found, properties);
    }
    return builder.finding();
  }

  private Finding recreate() throws IOException {
    DomainDefinition definition = backup(REMOVED);
    for (DomainProperty property : toRestore(definition)) {
      property.copy(backup(property.field()), definition);
    }
    boolean persistent = !history.prior(TRANSIENT).equals(Optional.of("true"));
    builder.create(new Goal(definition, persistent, formerPower().orElse(PowerState.SHUTOFF)));
    return builder.finding();
  }

  private void restore(FoundDomain found, List<DomainProperty> properties)
      throws IOException, InterruptedException {
    DomainDefinition definition = found.stored().copy();
    for (DomainProperty property : properties) {
      property.copy(backup(property.field()), definition);
    }
    PowerState power =
        isAsLeft(STATE, found.power()) ? formerPower().orElse(found.power()) : found.power();
    boolean persistent =
        history.prior(TRANSIENT).map("false"::equals).orElse(found.persistent())
            || power == PowerState.SHUTOFF;
    builder.update(found, new Goal(definition, persistent, power), false);
    DomainDefinition live = found.live().orElse(null);
    if (live == null || power == PowerState.SHUTOFF) {
      return;
    }
    if (properties.contains(DomainProperty.CPUS) && want.plugsCpus()) {
      builder.plugCpus(live, definition.cpus());
    }
    if (properties.contains(DomainProperty.MEMORY)) {
      builder.resizeMemory(live, definition.memory());
    }
  }

  private List<DomainProperty> toRestore(DomainDefinition found) {
    return Stream.of(DomainProperty.values())
        .filter(it -> history.prior(it.field()).filter(not(it.valueIn(found)::equals)).isPresent())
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
    return history.left(key).equals(Optional.of(found.toString()));
  }

  /** A guest that had crashed or was asleep is restored as running. */
  private Optional<PowerState> formerPower() {
    Map<String, PowerState> kept =
        Map.of("shutoff", PowerState.SHUTOFF, "paused", PowerState.PAUSED);
    return history.prior(STATE).map(name -> kept.getOrDefault(name, PowerState.RUNNING));
  }

  private DomainDefinition backup(String key) throws IOException {
    Optional<String> xml = history.backup(key).map(Bytes::lossyText);
    return DomainDefinition.parse(
        xml.orElseThrow(() -> new Failure("the ledger has lost the domain's earlier definition")));
  }
}
