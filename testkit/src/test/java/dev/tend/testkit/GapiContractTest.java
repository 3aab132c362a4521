package dev.tend.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.kind.Resource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sound GAPI passes the contract, and each fault fails the test that is meant for it. */
@SuppressWarnings("JUnitMethodInvoked") // The contract's tests are what is tested.
class GapiContractTest {
  @TempDir Path temporary;

  enum Fault {
    NONE,
    NEVER_SIGNALS,
    SIGNALS_ONLY_WHEN_WATCHING,
    DOES_NOT_WATCH,
    KEEPS_ITS_FIRST_GRAPH,
    SIGNALS_TWICE,
    MISSPELLS_A_FIELD,
    THROWS,
    WATCHES_AFTER_CLOSE
  }

  /** Its input is a name in memory. */
  abstract static class ContractWithFault implements GapiContract {
    private final Fault fault;
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile String name = "first";

    ContractWithFault(Fault fault) {
      this.fault = fault;
    }

    @Override
    public Gapi gapi() {
      return this::open;
    }

    private GraphSource open(GapiContext context) {
      Runnable watcher = context::signal;
      if (context.watching() && fault != Fault.DOES_NOT_WATCH) {
        watchers.add(watcher);
      }
      if (fault == Fault.SIGNALS_TWICE) {
        context.signal();
      }
      if (fault == Fault.SIGNALS_ONLY_WHEN_WATCHING
          ? context.watching()
          : fault != Fault.NEVER_SIGNALS) {
        context.signal();
      }
      return new GraphSource() {
        @Override
        public Graph graph() {
          if (fault == Fault.THROWS) {
            throw new IllegalStateException("out of ideas");
          }
          String key = fault == Fault.MISSPELLS_A_FIELD ? "paht" : "path";
          Declaration word = Declaration.of("word", "w", Map.of(key, "/word", "fault", "none"));
          return new Graph(
              fault == Fault.KEEPS_ITS_FIRST_GRAPH ? "first" : name, List.of(word), List.of());
        }

        @Override
        public void close() {
          if (fault != Fault.WATCHES_AFTER_CLOSE) {
            watchers.remove(watcher);
          }
        }
      };
    }

    @Override
    public List<String> arguments(Sandbox sandbox) {
      return List.of();
    }

    @Override
    public void change(Sandbox sandbox) {
      name = "second";
      watchers.forEach(Runnable::run);
    }

    @Override
    public List<Resource<?>> otherKinds() {
      return List.of(new KindContractTest.WordKind());
    }

    @Override
    public Duration patience() {
      return switch (fault) {
        case NEVER_SIGNALS, SIGNALS_ONLY_WHEN_WATCHING -> Duration.ofSeconds(1);
        case DOES_NOT_WATCH, KEEPS_ITS_FIRST_GRAPH -> Duration.ofSeconds(3);
        default -> GapiContract.super.patience();
      };
    }
  }

  /** Anonymous, so that JUnit does not take it for a test class. */
  private static ContractWithFault with(Fault fault) {
    return new ContractWithFault(fault) {};
  }

  @Nested
  class ASoundGapi extends ContractWithFault {
    ASoundGapi() {
      super(Fault.NONE);
    }
  }

  @Test
  void catchesSilence() {
    assertThatThrownBy(() -> with(Fault.NEVER_SIGNALS).signalsOnceWhenReady(temporary))
        .hasMessageContaining("did not signal that it is ready");
  }

  @Test
  void catchesSilenceWhenNotWatching() {
    ContractWithFault contract = with(Fault.SIGNALS_ONLY_WHEN_WATCHING);
    assertThatThrownBy(() -> contract.givesAValidGraphWhenNotWatching(temporary))
        .hasMessageContaining("did not signal that it is ready");
  }

  @Test
  void catchesASecondSignal() {
    assertThatThrownBy(() -> with(Fault.SIGNALS_TWICE).signalsOnceWhenReady(temporary))
        .hasMessageContaining("expected: <1> but was: <2>");
  }

  @Test
  void catchesAGraphThatDoesNotCompile() {
    ContractWithFault contract = with(Fault.MISSPELLS_A_FIELD);
    assertThatThrownBy(() -> contract.givesAValidGraphWhenNotWatching(temporary))
        .isInstanceOf(InvalidGraphException.class)
        .hasMessageContaining("did you mean \"path\"");
  }

  @Test
  void showsWhatAGapiThrows() {
    assertThatThrownBy(() -> with(Fault.THROWS).signalsOnceWhenReady(temporary))
        .hasMessageContaining("out of ideas");
  }

  @Test
  void catchesAMissingWatch() {
    assertThatThrownBy(() -> with(Fault.DOES_NOT_WATCH).aChangeSignalsAgain(temporary))
        .hasMessageContaining("the change was not signalled");
  }

  @Test
  void catchesAStaleGraph() {
    assertThatThrownBy(() -> with(Fault.KEEPS_ITS_FIRST_GRAPH).aChangeSignalsAgain(temporary))
        .hasMessageContaining("gave no new graph");
  }

  @Test
  void catchesAWatchThatOutlivesClose() {
    assertThatThrownBy(() -> with(Fault.WATCHES_AFTER_CLOSE).stopsOnClose(temporary))
        .hasMessageContaining("still signals after close");
  }
}
