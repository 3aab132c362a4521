package dev.tend.itests.puppet;

import dev.tend.itests.harness.TestHost;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Test hosts that have Puppet. */
public final class PuppetHosts {
  /**
   * Where the tests' code lies. Every module on the path runs its facts, so few are linked here.
   */
  static final String CODE = "/srv/code";

  static final String MANIFEST = CODE + "/site.pp";

  private PuppetHosts() {}

  /** Boots a layer, with these of Debian's modules on its module path. */
  static TestHost boot(String layer, String... modules) {
    TestHost host = TestHost.boot(layer);
    try {
      prepare(host, modules);
      return host;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Facter would otherwise look for a cloud's metadata service, and spend a second on Augeas. */
  public static void prepare(TestHost host, String... modules) throws IOException {
    host.shell(
        """
        mkdir -p /etc/facter %1$s/modules
        echo 'facts: { blocklist: ["EC2", "GCE", "az_metadata", "cloud", "augeas"] }' > /etc/facter/facter.conf
        printf '[main]\\ncertname = test-host\\nbasemodulepath = %1$s/modules\\n' > /etc/puppet/puppet.conf
        for module in %2$s; do ln -s /usr/share/puppet/modules/$module %1$s/modules/; done
        """
            .formatted(CODE, String.join(" ", modules)));
  }
}
