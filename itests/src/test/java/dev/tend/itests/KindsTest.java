package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code kinds}, and the page of the manual that is made from it. */
class KindsTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void listsTheKindsAndTheMetaParameters() throws IOException {
    assertThat(site.tend("kinds").finish().succeeded().out())
        .containsSubsequence("  exec ", "  file ", "  msg ", "  password ", "meta", "  retry ");
  }

  @Test
  void describesTheFieldsAndOutputsOfOneKind() throws IOException {
    assertThat(site.tend("kinds", "Exec").finish().succeeded().out())
        .containsSubsequence("Fields:", "  cmd ", "required", "Outputs", "  stdout ");
  }

  @Test
  void suggestsAKindForAMisspeltOne() throws IOException {
    assertThat(site.tend("kinds", "fiel").finish().failed().log())
        .contains("did you mean \"file\"?");
  }

  @Test
  void theManualsPageIsCurrent() throws IOException {
    String page = KindsPageWriter.of(site.tend("kinds", "--json").finish().succeeded().json());
    Files.writeString(ProjectPaths.ROOT.resolve("itests/target/kinds.md"), page);

    assertThat(ProjectPaths.ROOT.resolve("docs/kinds.md"))
        .as("to bring it up to date: cp itests/target/kinds.md docs/")
        .hasContent(page);
  }
}
