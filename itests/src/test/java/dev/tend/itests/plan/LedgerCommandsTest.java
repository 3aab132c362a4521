package dev.tend.itests.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LedgerCommandsTest {
  private static final String A = "file[$DIR/a]";

  @AutoClose final TestSite site = new TestSite();

  private TendResult ledger(String... words) throws IOException {
    return site.tend("ledger").with(words).finish();
  }

  @Test
  void overwrittenContentComesBackByteForByte() throws IOException {
    site.shell("head -c 1500000 /dev/urandom > a; cp a original");
    UndoableGraphs.files(site, "a");
    site.apply().succeeded();
    assertThat(ledger("list").succeeded().out())
        .contains(site.expand("changed    " + A + " (undone on removal)"));
    String record = ledger("show", A, "--json").json().at("/records/0/backups/0").asString();

    ledger("show", A, "--content", record, "--out", "kept").succeeded();
    site.tend("ledger", "show", A, "--content", "last").after("exec > last").finish().succeeded();

    assertThat(site.path("kept")).hasSameBinaryContentAs(site.path("original"));
    assertThat(site.path("last")).hasSameBinaryContentAs(site.path("original"));
    assertThat(site.mode("kept")).isEqualTo("600");
    assertThat(ledger("show", A, "--content", "last", "--out", "a").failed().log())
        .contains("it exists");
    assertThat(site.path("a")).hasContent("a");
    assertThat(ledger("show", A, "--content", "7").failed().log()).contains("no content");
  }

  @Test
  void whatIsForgottenIsNotUndoneWhetherOrNotTendRuns() throws IOException {
    String odd = "file[$DIR/it's $x]";
    UndoableGraphs.undoable(
        site,
        """
        file:
        - {name: $DIR/a, content: a}
        - {name: $DIR/b, content: b}
        - {name: "$DIR/it's $x", content: c}
        """);
    site.apply().succeeded();
    ledger("forget", A).succeeded();
    var running = site.run();

    assertThat(site.command("ledger:show file[$DIR/b]").succeeded().out()).contains("created");
    assertThat(ledger("forget", odd, "--json").succeeded().json().required("forgotten").asBoolean())
        .isTrue();
    assertThat(site.command("ledger:list").succeeded().out().lines()).hasSize(1);
    running.stop();
    site.apply("--destroy").succeeded();

    assertThat(site.path("a")).exists();
    assertThat(site.path("it's $x")).exists();
    assertThat(site.path("b")).doesNotExist();
  }

  @Test
  void anEmptyLedgerSaysSoAndMakesNoPrefix() throws IOException {
    assertThat(ledger("list").succeeded().out()).contains("holds no change");
    assertThat(ledger("forget", A).failed().log()).contains("has nothing on");
    assertThat(ledger("show", "a").failed().log()).contains("kind[name]");
    assertThat(site.path("prefix")).doesNotExist();
  }
}
