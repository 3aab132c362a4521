package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What works with no Puppet at all. */
class SavedCatalogTest {
  @AutoClose private final TestSite site = new TestSite();

  private TendResult withoutPuppet(String... words) throws IOException {
    return site.tend(words).after("PATH=/nowhere").finish();
  }

  @Test
  void appliesWhatIsNativeAndSaysWhatToInstallForTheRest() throws IOException {
    site.write(
        "catalog.json",
        """
        {"resources": [
          {"type": "Host", "title": "db", "parameters": {"ip": "10.0.0.1"}},
          {"type": "File", "title": "$DIR/made", "parameters": {"content": {"__ptype": "Binary", "__pvalue": "AP8="}}}]}
        """);

    assertThat(withoutPuppet("graph", "--puppet", "catalog.json").succeeded().out())
        .contains("Host[db]");
    assertThat(withoutPuppet("apply", "--puppet", "catalog.json").failed().log())
        .contains("1 of 2 resources are native", "install the package puppet-agent");
    assertThat(site.path("made")).hasBinaryContent(new byte[] {0, -1});
  }

  @Test
  void codeNeedsPuppet() throws IOException {
    assertThat(withoutPuppet("validate", "--puppet", "include shop").failed().log())
        .contains("install the package puppet-agent");
  }
}
