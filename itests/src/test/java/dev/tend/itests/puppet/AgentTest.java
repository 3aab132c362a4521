package dev.tend.itests.puppet;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@code --puppet agent}, against a real Puppet server on a test host's loopback. */
@OnTestHost
class AgentTest {
  private static final String ENVIRONMENT = "/etc/puppet/code/environments/production";

  @Test
  void runsTheServersCatalogWithItsFilesAndPluginsAndOutlivesTheServer() throws IOException {
    try (TestHost host = PuppetHosts.boot("puppetserver");
        TestSite site = host.site()) {
      site.install(ENVIRONMENT + "/modules/shop/files/motd", "served");
      site.install(ENVIRONMENT + "/modules/shop/files/prices/tea", "2");
      site.install(
          ENVIRONMENT + "/modules/shop/lib/facter/colour.rb",
          "Facter.add(:colour) { setcode { 'green' } }");
      site.install(
          ENVIRONMENT + "/modules/shop/lib/puppet/type/stamp.rb",
          """
          Puppet::Type.newtype(:stamp) do
            newparam(:name)
            newproperty(:text) do
              define_method(:retrieve) { File.exist?(resource[:name]) ? File.read(resource[:name]) : :absent }
              define_method(:sync) { File.write(resource[:name], should) && nil }
            end
          end
          """);
      site.install(
          ENVIRONMENT + "/manifests/site.pp",
          """
          file { '$DIR/motd': source => 'puppet:///modules/shop/motd' }
          file { '$DIR/prices': source => 'puppet:///modules/shop/prices', recurse => true, purge => true }
          stamp { '$DIR/stamp': text => "${facts['colour']} on ${trusted['certname']}" }
          """);
      site.install(
          "/etc/puppet/puppetserver/conf.d/quiet.conf",
          "product: { check-for-updates: false }\ndropsonde: { enabled: false }\n");
      site.shell(
          """
          printf 'server = test-host\\nkeylength = 2048\\n' >> /etc/puppet/puppet.conf
          echo 'JAVA_ARGS="-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djruby.compile.mode=OFF"' >> /etc/default/puppetserver
          systemctl start puppetserver
          """);

      site.shell("puppet agent --disable 'moving house'");
      TendProcess tend =
          site.tend("run", "--puppet", "agent", "--puppet-poll", "1").start().awaitConverged();

      assertThat(tend.log()).contains("1 of 3 resources are native");
      assertThat(site.askShell("tend:status"))
          .contains("because the Puppet agent is disabled (moving house)");
      assertThat(site.command("tend:resume").failed().all()).contains("puppet agent --enable");
      assertThat(site.path("motd")).doesNotExist();

      site.shell("puppet agent --enable");
      site.awaitContent("motd", "served");
      site.awaitContent("stamp", "green on test-host");

      // A source that has lost its last file looks like an accident, so the copy is held.
      site.awaitContent("prices/tea", "2");
      site.shell("rm " + ENVIRONMENT + "/modules/shop/files/prices/tea");
      tend.awaitLog("tend:approve");
      assertThat(site.path("prices/tea")).exists();
      site.command("tend:approve").succeeded();
      site.awaitShell("ls prices", "");

      site.shell("puppet agent --disable");
      tend.awaitLog("paused: the Puppet agent is disabled (reason not specified)");
      site.write("motd", "by hand");
      await()
          .untilAsserted(
              () -> assertThat(site.askShell("tend:status")).containsPattern("pending .*motd"));
      assertThat(site.path("motd")).hasContent("by hand");
      site.shell("puppet agent --enable");
      site.awaitContent("motd", "served");

      site.shell("sed -i s/green/blue/ " + ENVIRONMENT + "/modules/shop/lib/facter/colour.rb");
      site.shell("echo 'runinterval = 1h' >> /etc/puppet/puppet.conf");
      site.awaitContent("stamp", "blue on test-host");

      site.shell("systemctl kill --signal KILL puppetserver; systemctl stop puppetserver");
      assertThat(site.tend("wait").finish().failed().all()).contains("puppet agent got no catalog");
      site.overwriteAndAwaitRepair("motd");
      tend.stop().succeeded();
    }
  }
}
