package dev.tend.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Each test of the contract fails for the fault that it is there to catch. */
@SuppressWarnings("JUnitMethodInvoked") // The contract's tests are what is tested.
public class UndoContractTest {
  @TempDir Path temporary;

  public enum Fault {
    NONE,
    UNDOES_NOTHING,
    UNDOES_AGAIN,
    ACTS_IN_UNDO,
    LOSES_EDITS,
    SPARES_SILENTLY
  }

  /** Makes an empty file. */
  @Kind("mark")
  public static final class EmptyFileKind implements Resource<EmptyFileKind.Spec> {
    public record Spec(Path path, Fault fault) {}

    @Override
    public Finding check(Spec want, Context context) {
      return Files.exists(want.path())
          ? Finding.inOrder()
          : Finding.change(Diff.of("mark", "no", "yes"), () -> Files.createFile(want.path()));
    }

    @Override
    public Finding undo(Spec want, Past past, Context context) throws IOException {
      Fault fault = want.fault();
      boolean exists = Files.exists(want.path());
      if (fault == Fault.UNDOES_NOTHING || (!exists && fault != Fault.UNDOES_AGAIN)) {
        return Finding.inOrder();
      } else if (exists && Files.size(want.path()) > 0 && fault != Fault.LOSES_EDITS) {
        return fault == Fault.SPARES_SILENTLY ? Finding.inOrder() : Finding.spared("edited");
      } else if (fault == Fault.ACTS_IN_UNDO) {
        Files.delete(want.path());
      }
      return Finding.change(Diff.of("mark", "yes", "no"), () -> Files.deleteIfExists(want.path()));
    }
  }

  abstract static class ContractWithFault implements UndoContract {
    private final Fault fault;

    ContractWithFault(Fault fault) {
      this.fault = fault;
    }

    @Override
    public Resource<?> kind() {
      return new EmptyFileKind();
    }

    @Override
    public Map<String, ?> fields(Sandbox sandbox) {
      return Map.of("path", sandbox.path("mark"), "fault", fault.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public void edit(Sandbox sandbox) throws IOException {
      Files.writeString(sandbox.path("mark"), "mine");
    }
  }

  /** Anonymous, so that JUnit does not take it for a test class. */
  private static ContractWithFault with(Fault fault) {
    return new ContractWithFault(fault) {};
  }

  @Nested
  class ASoundKind extends ContractWithFault {
    ASoundKind() {
      super(Fault.NONE);
    }
  }

  private static void assertFails(Executable test, String message) {
    assertThatThrownBy(test::execute)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  @Test
  void catchesAKindThatUndoesNothing() {
    assertFails(
        () -> with(Fault.UNDOES_NOTHING).anUndoPutsTheStartBack(temporary), "the start back");
  }

  @Test
  void catchesAnUndoThatIsNeverDone() {
    assertFails(() -> with(Fault.UNDOES_AGAIN).aSecondUndoFindsNothing(temporary), "act again");
  }

  @Test
  void catchesAnUndoThatActsWhenAsked() {
    assertFails(
        () -> with(Fault.ACTS_IN_UNDO).aPlanOfAnUndoChangesNothing(temporary), "changed some");
  }

  @Test
  void catchesAnUndoThatLosesAnEdit() {
    assertFails(() -> with(Fault.LOSES_EDITS).anUndoSparesAnEdit(temporary), "lost an edit");
  }

  @Test
  void catchesAnUndoThatSparesSilently() {
    assertFails(() -> with(Fault.SPARES_SILENTLY).anUndoSparesAnEdit(temporary), "did not say");
  }
}
