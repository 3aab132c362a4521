package dev.tend.itests.remote;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows the guide "From one server to fifty" on a copy of {@code examples/company}. */
@OnTestHost
class CompanyExampleTest {
  private static final Path EXAMPLE = ProjectPaths.ROOT.resolve("examples/company");
  private static final Path GUIDE = ProjectPaths.ROOT.resolve("docs/fifty-servers.md");

  @AutoClose private static final SshNetwork network = new SshNetwork("postgresql", "postgresql");
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void theGuideQuotesTheExamplesFiles() throws IOException {
    List<String> excerpts = blocks(Files.readString(GUIDE), "yaml");

    assertThat(excerpts).isNotEmpty();
    for (String excerpt : excerpts) {
      String[] nameAndText = excerpt.substring("# ".length()).split("\n", 2);
      assertThat(EXAMPLE.resolve(nameAndText[0])).content().contains(nameAndText[1]);
    }
  }

  @Test
  void theGuidesCommandsBringUpAShopThatAnswersFromItsDatabase() throws IOException {
    site.shell("cp -r '" + EXAMPLE + "' company");
    giveTheHostsTheExamplesNamesAndAddresses();
    String[] guide = Files.readString(GUIDE).split("## Rolling out to fifty", -1);

    follow(guide[0]);

    // One test host has to stand for all of production's web servers.
    site.shell("sed -i 's/01:49/01:01/' company/inventories/production/hosts.yml");
    follow(guide[1]);
    network.two.shell("runuser -u postgres -- psql -c 'UPDATE products SET price = 7' shop");
    awaitOutput("curl -sS -H 'Host: shop.example.com' 192.0.2.11", "Spade: 7\nWatering can: 7\n");
    awaitOutput(
        "curl -so /dev/null -w '%{redirect_url}' -H 'Host: www.example.com' 192.0.2.11/a",
        "http://shop.example.com/a");
    assertThat(network.one.shell("ls /etc/nginx/conf.d | xargs"))
        .isEqualTo("shop.example.com.conf www.example.com.conf");
  }

  private void giveTheHostsTheExamplesNamesAndAddresses() throws IOException {
    network.link("192.0.2.11/24 198.51.100.101/24", "192.0.2.21/24 198.51.100.21/24");
    network.writeSshConfig(site);
    site.shell("sed -i 's/^Host one$/Host web*/; s/^Host two$/Host db*/' ssh_config");
    site.shell("mkdir bin");
    site.script("bin/ssh", "exec /usr/bin/ssh -F $DIR/ssh_config \"$@\"");
  }

  /** Runs each command of the guide's sessions, and expects the lines that are shown below it. */
  private void follow(String guide) throws IOException {
    String session = "\n" + String.join("", blocks(guide, "console"));
    List<String> steps = Pattern.compile("\n\\$ ").splitAsStream(session).skip(1).toList();
    assertThat(steps).isNotEmpty();
    for (String step : steps) {
      String command = step.lines().findFirst().orElseThrow();
      List<String> shown = step.lines().skip(1).toList();
      if (command.startsWith("curl")) {
        // nginx and the shop begin to answer a moment after systemd has started or reloaded them.
        awaitOutput(command, String.join("\n", shown) + "\n");
        continue;
      }
      String output = run(command).succeeded().all();
      for (String line : shown) {
        if (!line.equals("...")) {
          assertThat(output.lines()).as("%s:%n%s", command, output).contains(line);
        }
      }
    }
  }

  private void awaitOutput(String command, String output) {
    await().untilAsserted(() -> assertThat(run(command).all()).as(command).isEqualTo(output));
  }

  private TendResult run(String command) throws IOException {
    return network
        .initiating(site.tend("-c", command).program("sh").withoutPrefixFlag())
        .in("company")
        .env("PATH", "$DIR/bin:" + ProjectPaths.DISTRIBUTION.resolve("bin") + ":/usr/bin:/bin")
        .finish();
  }

  private static List<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
