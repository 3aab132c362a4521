package dev.tend.resource.file;

import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;

/** An action of several steps, whose failure says whether any of them changed something. */
abstract class Edit implements Action {
  private final int turns;
  private boolean touched;
  private @Nullable String postponed;

  Edit(int turns) {
    this.turns = turns;
  }

  abstract void perform() throws IOException, InterruptedException;

  /** Call it after each step that changed something. */
  final void touch() {
    touched = true;
  }

  /** Says that a step has been left out for now, so that the resource must be checked again. */
  final void postpone(String reason) {
    postponed = reason;
  }

  @Override
  public final void run() throws IOException, InterruptedException {
    try {
      Turns.take(turns);
      try {
        perform();
      } finally {
        Turns.giveBack(turns);
      }
      if (postponed != null) {
        throw new Failure(postponed).checkAgain();
      }
    } catch (Failure failure) {
      Failure plain = new Failure(failure.message(), failure.detail());
      if (failure.asksToCheckAgain()) {
        throw touched ? plain.checkAgain() : failure.untouched();
      }
      throw touched ? plain : failure;
    } catch (NotYet notYet) {
      Failure failure = new Failure(notYet.reason());
      throw touched ? failure : failure.untouched();
    } catch (InterruptedException | InterruptedIOException e) {
      if (touched) {
        throw e;
      }
      throw new Failure("cancelled").untouched();
    }
  }
}
