package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@code @@} and {@code <<| |>>} through a real etcd, with no PuppetDB. */
@OnTestHost
class ExportsTest {
  @Test
  void aCollectorFollowsWhatOtherHostsExport() throws IOException {
    try (TestHost host = TestHost.boot("puppet", EtcdServer.boundIntoTestHost());
        TestSite collector = host.site();
        TestSite exporter = host.site()) {
      PuppetHosts.prepare(host);
      String backend =
          "define backend($port, $pool) { file { \"/srv/in/${title}\": content => \"${port}\" } }\n";
      collector.write(
          "site.pp",
          backend
              + """
              file { '/srv/in': ensure => directory, recurse => true, purge => true }
              @@backend { 'own': port => 1, pool => 'shop', tag => 'live' }
              Backend <<| tag == 'live' and pool != 'blog' |>>
              File <<| title == '/srv/in/key' |>> { mode => '0600' }
              """);
      exporter.write(
          "site.pp",
          backend
              + """
              @@backend { 'wanted': port => 80, pool => 'shop', tag => 'live' }
              @@backend { 'other-pool': port => 81, pool => 'blog', tag => 'live' }
              @@backend { 'untagged': port => 82, pool => 'shop' }
              @@file { '/srv/in/key': content => 'k' }
              """);
      String[] joining = {"--hostname", "web", "--no-server", "--seeds", "http://127.0.0.1:2379"};
      String listing = "cd /srv/in; grep -r . | sort | xargs";

      collector
          .tend("run", "site.pp", "--hostname", "balancer", "--world", "etcd")
          .start()
          .awaitConverged();
      assertThat(collector.shell(listing)).isEqualTo("own:1");

      exporter.tend("apply", "site.pp").with(joining).finish().succeeded();
      collector.awaitShell(listing, "key:k own:1 wanted:80");
      collector.awaitShell("stat -c %a /srv/in/key", "600");

      exporter.write("site.pp", "@@user { 'bob': password => '$6$hunter2' }");
      assertThat(exporter.tend("apply", "site.pp").with(joining).finish().failed().log())
          .contains("holds a secret")
          .doesNotContain("hunter2");

      exporter.resources("noop: [{name: nothing}]");
      exporter.apply(joining).succeeded();
      collector.awaitShell(listing, "own:1");
    }
  }
}
