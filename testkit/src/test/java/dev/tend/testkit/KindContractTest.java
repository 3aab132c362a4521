package dev.tend.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Watches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A sound kind passes the contracts, and each fault fails the test that is meant for it. */
@SuppressWarnings("JUnitMethodInvoked") // The contract's tests are what is tested.
public class KindContractTest {
  @TempDir Path temporary;

  public enum Fault {
    NONE,
    ACTS_IN_CHECK,
    KEEPS_STATE_IN_CHECK,
    REPAIRS_IN_CHECK,
    ACTS_IN_VAIN,
    FAILS,
    TRUSTS_ITS_MEMORY,
    OVERLOOKS_CONTENT,
    CANNOT_REPAIR,
    DOES_NOT_WATCH,
    ALWAYS_ACTS,
    BOGUS_FIELD
  }

  /** Keeps the word "kept" in a file. */
  @Kind("word")
  public static final class WordKind implements Resource<WordKind.Spec> {
    public record Spec(Path path, Fault fault) {}

    private boolean written;

    @Override
    public Finding check(Spec want, Context context) throws IOException {
      Fault fault = want.fault();
      boolean exists = Files.exists(want.path());
      if (fault == Fault.ACTS_IN_CHECK || (fault == Fault.REPAIRS_IN_CHECK && exists)) {
        write(want);
      } else if (fault == Fault.KEEPS_STATE_IN_CHECK) {
        context.makePrivateFolder();
      }
      String found = exists ? Files.readString(want.path()) : "";
      Change change = Finding.change(Diff.of("word", found, "kept"), () -> write(want));
      return switch (fault) {
        case ALWAYS_ACTS -> change.always();
        case TRUSTS_ITS_MEMORY -> written ? Finding.inOrder() : change;
        case OVERLOOKS_CONTENT -> exists ? Finding.inOrder() : change;
        default -> found.equals("kept") ? Finding.inOrder() : change;
      };
    }

    private void write(Spec want) throws IOException {
      if (want.fault() == Fault.FAILS) {
        throw new Failure("the disk is on fire");
      }
      if (want.fault() != Fault.CANNOT_REPAIR || !Files.exists(want.path())) {
        Files.writeString(want.path(), want.fault() == Fault.ACTS_IN_VAIN ? "other" : "kept");
      }
      written = true;
    }

    @Override
    public void watch(Spec want, Watches watches) throws IOException {
      if (want.fault() != Fault.DOES_NOT_WATCH) {
        watches.path(want.path());
      }
    }
  }

  abstract static class ContractWithFault implements DriftContract {
    private final Fault fault;

    ContractWithFault(Fault fault) {
      this.fault = fault;
    }

    @Override
    public Resource<?> kind() {
      return new WordKind();
    }

    @Override
    public Map<String, ?> fields(Sandbox sandbox) {
      String key = fault == Fault.BOGUS_FIELD ? "paht" : "path";
      return Map.of(key, sandbox.path("word"), "fault", fault.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public void drift(Sandbox sandbox) throws IOException {
      Files.writeString(sandbox.path("word"), "spoiled", StandardOpenOption.APPEND);
    }

    /** These two are caught by waiting in vain. */
    @Override
    public Duration patience() {
      boolean waits = fault == Fault.DOES_NOT_WATCH || fault == Fault.CANNOT_REPAIR;
      return waits ? Duration.ofSeconds(3) : DriftContract.super.patience();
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
  void catchesACheckThatActs() {
    assertFails(() -> with(Fault.ACTS_IN_CHECK).aCheckChangesNothing(temporary), "changed some");
  }

  @Test
  void catchesACheckThatWritesToItsPrivateFolder() {
    assertFails(() -> with(Fault.KEEPS_STATE_IN_CHECK).aCheckChangesNothing(temporary), "changed");
  }

  @Test
  void catchesACheckThatRepairs() {
    assertFails(() -> with(Fault.REPAIRS_IN_CHECK).aCheckFindsDriftAndLeavesIt(temporary), "chang");
  }

  @Test
  void catchesAnActionThatMissesItsGoal() {
    assertFails(() -> with(Fault.ACTS_IN_VAIN).anActionConverges(temporary), "did not converge");
  }

  @Test
  void showsWhyAnActionFailed() {
    assertFails(() -> with(Fault.FAILS).anActionConverges(temporary), "the disk is on fire");
  }

  @Test
  void showsWhatIsWrongWithTheFields() {
    assertFails(
        () -> with(Fault.BOGUS_FIELD).anActionConverges(temporary), "did you mean \"path\"");
  }

  @Test
  void catchesAKindThatWouldActAfterEachRestart() {
    assertFails(() -> with(Fault.TRUSTS_ITS_MEMORY).aSecondCheckFindsNothing(temporary), "again");
  }

  @Test
  void catchesACheckThatOverlooksDrift() {
    assertFails(
        () -> with(Fault.OVERLOOKS_CONTENT).aCheckFindsDriftAndLeavesIt(temporary),
        "did not find the drift");
  }

  @Test
  void catchesAMissingWatch() {
    assertFails(
        () -> with(Fault.DOES_NOT_WATCH).driftWakesTheWatchAndIsRepaired(temporary),
        "did not wake the watch");
  }

  @Test
  void catchesARepairThatDoesNothing() {
    assertFails(
        () -> with(Fault.CANNOT_REPAIR).driftWakesTheWatchAndIsRepaired(temporary),
        "the repair did not converge");
  }

  @Test
  void exemptsAChangeThatIsMarkedAlways(@TempDir Path other) throws Exception {
    with(Fault.ALWAYS_ACTS).anActionConverges(temporary);
    with(Fault.ALWAYS_ACTS).aSecondCheckFindsNothing(other);
  }
}
