package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          missing.pp   | cannot read missing.pp: there is no such file
          noisy.json   | noisy.json: it is not valid JSON at line 1
          other.json   | other.json: this is not a Puppet catalog
          plain.json   | turned a Deferred value into text
          edges.json   | edges are no list
          list.json    | the parameters of File[/a] are no map
          include shop | install the package puppet-agent
          """)
  void refuses(String input, String complaint) throws IOException {
    site.write("noisy.json", "Notice: Compiled catalog\n{}");
    site.write("plain.json", "{\"content\": \"Deferred({'name' => 'vault'})\"}");
    site.write("edges.json", "{\"resources\": [], \"edges\": 1}");
    site.write(
        "list.json",
        "{\"resources\": [{\"type\": \"File\", \"title\": \"/a\", \"parameters\": []}]}");
    site.write("other.json", "{\"graph\": \"site\"}");
    assertThat(withoutPuppet("validate", "--puppet", input).failed().log()).contains(complaint);
  }
}
