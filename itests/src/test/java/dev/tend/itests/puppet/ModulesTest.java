package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendResult;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Real modules, as Debian packages them. */
@OnTestHost
class ModulesTest {
  @Test
  void apacheHaproxyMemcachedAndSshComeOutAsUnderPuppet() throws IOException {
    try (PuppetComparison comparison =
        new PuppetComparison("stdlib", "concat", "apache", "haproxy", "memcached", "ssh")) {
      comparison.write(
          "site.pp",
          """
          class { 'apache': default_vhost => false, servername => 'test-host' }
          apache::vhost { 'shop': port => 8080, docroot => '/var/www/shop' }
          file { '/var/www/shop/index.html': content => "shop\\n" }

          class { 'haproxy': global_options => { 'daemon' => '' }, defaults_options => { 'timeout' => ['connect 5s', 'client 5s', 'server 5s'] } }
          haproxy::listen { 'front': bind => { '127.0.0.1:80' => [] }, mode => 'http' }
          haproxy::balancermember { 'back': listening_service => 'front', ipaddresses => '127.0.0.1', server_names => 'one', ports => '8080' }
          Class['apache'] -> Class['haproxy']

          class { 'memcached': max_memory => 32 }
          class { 'ssh': storeconfigs_enabled => false, server_options => { 'PermitRootLogin' => 'no' } }
          """);

      TendResult tend = comparison.apply(2);

      assertThat(tend.log()).containsPattern("(\\d+) of \\1 resources are native");
      comparison.agreeOnTrees(
          "/etc/apache2 /var/www /etc/haproxy /etc/memcached.conf /etc/ssh /etc/default");
      comparison.agreeOnTheSystem();
      assertThat(comparison.agreeOn("curl -fs localhost")).isEqualTo("shop");
      comparison.puppetFindsNothingAfterTend();
    }
  }
}
