package dev.tend.kit;

import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A batch whose members have actions of their own before and after their shared one, as a mount has
 * around its edit of fstab. A member whose action fails goes no further, and the others go on.
 */
record SequencedBatch<T>(Batch<T> shared) implements Batch<SequencedBatch.Sequence<T>> {
  /** One member's actions, and what it contributes to the shared one. */
  record Sequence<T>(List<Action> before, T item, List<Action> after) {}

  static <T> Change join(Change change, List<Action> before, Member<T> member, List<Action> after) {
    if (member.item() instanceof Sequence<?> inner) {
      @SuppressWarnings("unchecked") // It has the same sort of item as the member's own sequence.
      T longer =
          (T) new Sequence<>(concat(before, inner.before), inner.item, concat(inner.after, after));
      return change.batched(member.key(), longer, member.batch());
    }
    return change.batched(
        "sequence " + member.key(),
        new Sequence<>(before, member.item(), after),
        new SequencedBatch<>(member.batch()));
  }

  private static List<Action> concat(List<Action> first, List<Action> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @Override
  public Map<Sequence<T>, Failure> run(List<Sequence<T>> members) throws Exception {
    Map<Sequence<T>, Failure> failures = new HashMap<>();
    List<Sequence<T>> prepared = new ArrayList<>();
    for (Sequence<T> member : members) {
      attempt(() -> runInSequence(member.before))
          .ifPresentOrElse(failure -> failures.put(member, failure), () -> prepared.add(member));
    }
    Map<T, Failure> sharedFailures = runShared(prepared.stream().map(Sequence::item).toList());
    Map<List<Action>, Optional<Failure>> afterResults = new HashMap<>();
    for (Sequence<T> member : prepared) {
      Failure failure = sharedFailures.get(member.item);
      if (failure != null) {
        failures.put(member, member.before.isEmpty() ? failure : withoutUntouchedFlag(failure));
        continue;
      }
      if (!afterResults.containsKey(member.after)) {
        afterResults.put(member.after, attempt(() -> runInSequence(member.after)));
      }
      afterResults
          .get(member.after)
          .ifPresent(late -> failures.put(member, withoutUntouchedFlag(late)));
    }
    return failures;
  }

  private Map<T, Failure> runShared(List<T> items) throws Exception {
    Map<T, Failure> sharedFailures = new HashMap<>();
    if (!items.isEmpty()) {
      attempt(() -> sharedFailures.putAll(shared.run(items)))
          .ifPresent(failure -> items.forEach(item -> sharedFailures.put(item, failure)));
    }
    return sharedFailures;
  }

  private static Optional<Failure> attempt(Action action) throws Exception {
    try {
      action.run();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e instanceof Failure failure ? failure : new Failure(e.toString()));
    }
  }

  static void runInSequence(List<Action> actions) throws Exception {
    for (int at = 0; at < actions.size(); at++) {
      try {
        actions.get(at).run();
      } catch (Failure failure) {
        throw at == 0 ? failure : withoutUntouchedFlag(failure);
      }
    }
  }

  /** A failure may promise that nothing was changed, which is not so after an earlier action. */
  private static Failure withoutUntouchedFlag(Failure failure) {
    return new Failure(failure.message(), failure.detail());
  }
}
