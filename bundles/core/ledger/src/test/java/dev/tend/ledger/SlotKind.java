package dev.tend.ledger;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Machine;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A kind that keeps texts in the slots of a board in memory, and notes all that it does. */
public final class SlotKind implements Resource<SlotKind.Spec> {
  public record Spec(
      @Identity @DefaultsToName String slot, String text, Optional<String> line, boolean always) {}

  final Map<String, String> slots = new ConcurrentHashMap<>();
  final List<String> log = new CopyOnWriteArrayList<>();
  final Set<String> broken = ConcurrentHashMap.newKeySet();

  /** A session whose configuration is the slot that it needs. */
  record Line(String slot, SlotKind board) implements Provider<Provider.Session> {
    @Override
    public Provider.Session open(Machine machine) throws Failure {
      if (!board.slots.containsKey(slot)) {
        throw new Failure("there is no line to " + slot);
      }
      board.log.add("open " + slot);
      return () -> board.log.add("close " + slot);
    }

    @Override
    public List<Uid> needs() {
      return List.of(new Uid("slot", slot));
    }
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return want.line().isEmpty() ? List.of() : List.of(new Line(want.line().get(), this));
  }

  @Override
  public Uids uids(Spec want) {
    return Uids.NONE.owns(new Uid("slot", want.slot()));
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output("text", "Its text.", Output.Storage.OBSERVED));
  }

  @Override
  public Finding check(Spec want, Context context) throws Exception {
    connect(want, context);
    String found = slots.get(want.slot());
    if (want.text().equals(found)) {
      context.publish("text", Bytes.utf8(found));
      Change again =
          Finding.change(Change.Verb.REFRESH, List.of(), () -> set("poke", want, found, context));
      return want.always() || context.cause() == Cause.REFRESH ? again.always() : Finding.inOrder();
    }
    return Finding.change(
            Diff.of("text", Optional.ofNullable(found), want.text()),
            () -> set("set", want, want.text(), context))
        .withPrior(Value.Mapping.of(Map.of("text", found != null)))
        .withFingerprint(String.valueOf(found))
        .withBackups(
            found == null
                ? List.of()
                : List.of(new Backup("text", found.length(), () -> Bytes.utf8(found).stream())));
  }

  private void connect(Spec want, Context context) throws Exception {
    for (Provider<?> provider : providers(want)) {
      context.use(provider);
    }
  }

  private void set(String verb, Spec want, String text, Context context) throws Failure {
    if (broken.contains(want.slot())) {
      throw new Failure("it is broken").untouched();
    }
    slots.compute(want.slot(), (_, _) -> text);
    log.add(verb + " " + want.slot());
    context.publish("text", Bytes.utf8(String.valueOf(text)));
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws Exception {
    connect(want, context);
    Optional<InputStream> backup = past.backup("text");
    String before = backup.isEmpty() ? null : Bytes.copyOf(backup.get().readAllBytes()).lossyText();
    String found = slots.get(want.slot());
    if (Objects.equals(before, found)) {
      return Finding.inOrder();
    }
    return want.text().equals(found)
        ? Finding.change(
            Diff.of("text", found, Optional.ofNullable(before)),
            () -> set("undo", want, before, context))
        : Finding.spared("it has been edited");
  }
}
