package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.host.DebPackage;
import dev.tend.itests.host.DebRepository;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Exec, Package, Service, User and Group, applied by Puppet and by Tend. */
@OnTestHost
class SystemTypesTest {
  private static final String START =
      """
      mkdir -m 777 /srv/out
      for unit in starts restarts stays-off stops hidden was-masked custom; do
        printf '[Service]\\nExecStartPre=sh -c "echo %%N >> /srv/out/units"\\nExecStart=sleep 900\\nExecReload=true\\n[Install]\\nWantedBy=multi-user.target\\n' > /lib/systemd/system/$unit.service
      done
      printf '[Service]\\nType=oneshot\\nExecStart=sh -c "echo once >> /srv/out/units"\\n' > /etc/systemd/system/once.service
      systemctl -q mask was-masked; systemctl -q enable --now stops; systemctl start restarts
      useradd -m leaver; useradd -m stayer; groupadd gone; groupadd reused
      useradd -G adm,mail mover; useradd -G adm joiner
      printf 'echo "bare $1" >> /srv/out/log\\n' > /usr/local/bin/bare; chmod +x /usr/local/bin/bare
      ln -s /nowhere /srv/dangling
      apt-get -qy install tiny-old=1 tiny-removed tiny-purged
      """;

  private static final String LASTING =
      """
      Exec { path => ['/usr/local/bin:/usr/bin', '/bin'] }

      group { 'crew': gid => 3000 }
      group { 'twin': gid => '3000', allowdupe => true }
      group { 'daemons': ensure => present, system => true }
      group { 'gone': ensure => absent }
      user { 'plain': ensure => present }
      user { 'reused': shell => '/bin/bash' }
      user { 'never-made': managehome => true }
      user { 'titled':
        name => 'full', uid => 3001, gid => 'crew', groups => ['mail', 'adm'], home => '/srv/full',
        managehome => true, comment => 'Full Name,,,', password => Sensitive('$6$salt$hunter2'),
      }
      user { 'double': uid => '3001', gid => 3000, allowdupe => true }
      user { 'robot': ensure => present, system => true }
      user { 'mover': groups => 'crew', membership => inclusive, home => '/srv/moved', managehome => true }
      user { 'joiner': groups => 'crew' }
      user { 'leaver': ensure => absent, managehome => true }
      user { 'stayer': ensure => absent }

      package { 'titled': name => 'tiny-new' }
      package { 'tiny-pinned': ensure => '1' }
      package { 'tiny-old': ensure => latest }
      package { 'tiny-removed': ensure => absent }
      package { 'tiny-purged': ensure => purged }
      package { 'tiny-virtual': allow_virtual => true }

      exec { 'touch /srv/out/titled': creates => ['/srv/none', '/srv/out/titled'] }
      exec { 'variables':
        command => 'env | grep -E "^(HOME|USER|LOGNAME|LANG|LC_.*|PATH|A|B|DEBIAN_FRONTEND)=" | sort > env; id >> env',
        environment => ['A=x=y z', 'B='], cwd => '/srv/out', user => 'joiner', group => 'mail',
        umask => '027', unless => 'test -e env', logoutput => true,
      }
      exec { 'argv':
        command => ['touch', '/srv/out/a b; c'], onlyif => ['true', ['test', '!', '-e', '/srv/out/a b; c']],
        unless => ['false', 'test -e /srv/none'],
      }
      exec { 'bare one-guard-says-no': onlyif => ['true', 'false'] }
      exec { 'bare one-path-exists': creates => ['/srv/none', '/srv/out'] }
      exec { 'secret':
        command => Sensitive('echo hunter2 $KEY | tee /srv/out/secret'), logoutput => true,
        environment => Sensitive('KEY=hunter2'), unless => Sensitive('grep -q hunter2 /srv/out/secret'),
      }
      exec { 'third-time':
        command => 'echo >> tries; [ $(wc -l < tries) = 3 ] && exit 7', provider => shell, cwd => '/srv/out',
        tries => 5, try_sleep => 0.01, returns => [2, '7'], creates => '/srv/out/tries',
      }

      Exec['argv'] ~> Service['starts', 'restarts', 'stays-off']
      service { 'starts': ensure => true, enable => true, hasstatus => false, hasrestart => false }
      service { 'restarts': ensure => running }
      service { 'stays-off': enable => 'true' }
      service { 'titled': name => 'stops.service', ensure => stopped, enable => false }
      service { 'hidden': ensure => false, enable => mask }
      service { 'was-masked': ensure => running }
      service { 'no-such-unit': ensure => stopped, enable => false }
      service { 'nor-this': }
      service { 'custom': ensure => running, status => 'systemctl is-active custom' }
      """;

  /** Puppet would do these on every run, or fail on them. */
  private static final String RESTLESS =
      """
      service { 'once': ensure => running }
      exec { 'bare twice': subscribe => Exec['argv'] }
      exec { 'bare first': refresh => 'sh -c "bare instead; exit 3"', subscribe => Exec['argv'] }
      exec { 'bare guarded': refreshonly => true, unless => 'true', subscribe => Exec['argv'] }
      exec { 'bare dangling': creates => '/srv/dangling' }
      Exec['argv'] ~> Package['titled2'] ~> exec { 'bare past-package': refreshonly => true }
      package { 'titled2': name => 'dpkg' }

      exec { 'bare no-guard-program': unless => 'nonesuch' }
      exec { 'bare guard-gives-127': unless => 'true && nonesuch' }
      exec { 'cd /srv && bare no-program': }
      exec { 'bare wrong-status': returns => 1 }
      service { 'missing': ensure => running }
      exec { 'bare after-missing': require => Service['missing'] }

      # An attribute and a type that Tend lacks.
      schedule { 'always': range => '0:00 - 23:59:59' }
      exec { 'bare handed-and-held': schedule => 'always', environment => 'A=1', unless => 'test $A = 1' }
      exec { 'bare handed': schedule => 'always', environment => 'A=2', unless => 'test $A = 1' }
      tidy { '/srv/none': }
      """;

  @Test
  void bothLeaveTheSameMachineAndTendKeepsItSo() throws IOException {
    try (PuppetComparison comparison = new PuppetComparison()) {
      for (TestSite site : List.of(comparison.puppet, comparison.tend)) {
        offerPackages(site);
      }
      comparison.shell(START);
      comparison.write("site.pp", LASTING + RESTLESS);

      TendResult ending = comparison.apply(6);

      assertThat(ending.log().lines().filter(line -> line.matches(".*site\\.pp:\\d+: \\w+\\[.*")))
          .satisfiesExactly(
              line -> assertThat(line).contains("Package[tiny-virtual]: it may be a virtual"),
              line ->
                  assertThat(line).endsWith("Service[custom]: it has a status command of its own"),
              line ->
                  assertThat(line).endsWith("held]: Tend has nothing for its attribute schedule"),
              line ->
                  assertThat(line).endsWith("handed]: Tend has nothing for its attribute schedule"),
              line -> assertThat(line).endsWith("Tidy[/srv/none]: Tend has no kind for its type"));
      assertThat(ending.all()).doesNotContain("hunter2");
      assertThat(comparison.tend.shell("grep -rl hunter2 prefix || true")).isEmpty();
      assertThat(comparison.agreeOn("cut -c 6- /srv/out/log | xargs"))
          .isEqualTo("twice twice first instead dangling past-package wrong-status handed");
      assertThat(comparison.agreeOn("xargs < /srv/out/units"))
          .isEqualTo("stops restarts starts restarts was-masked custom once");
      assertThat(comparison.agreeOn("cat /srv/out/env")).contains("A=x=y z").doesNotContain("HOME");
      comparison.agreeOnTrees("/srv/out /srv/full /home /var/mail /etc/tiny*");
      comparison.agreeOn("sort /etc/gshadow /etc/subuid; apt-mark showmanual");
      comparison.agreeOnTheSystem();

      comparison.write("site.pp", LASTING);
      comparison.puppetFindsNothingAfterTend();
    }
  }

  @Test
  void guardsAndOneshotsComeRoundEveryRunIntervalAndACreatedPathIsWatched() throws IOException {
    try (TestHost host = PuppetHosts.boot("puppet");
        TestSite site = host.site()) {
      site.install(
          "/etc/systemd/system/once.service",
          "[Service]\nType=oneshot\nExecStart=sh -c 'echo >> $DIR/once'\n");
      site.write("puppet.conf", "[agent]\nruninterval = 1s\n");
      site.write(
          "catalog.json",
          """
          {"resources": [
            {"type": "Exec", "title": "/bin/echo >> $DIR/unguarded"},
            {"type": "Exec", "title": "/bin/touch $DIR/asked", "parameters": {"unless": "/bin/test -e $DIR/asked"}},
            {"type": "Exec", "title": "/bin/touch $DIR/made", "parameters": {"creates": "$DIR/made"}},
            {"type": "Service", "title": "once", "parameters": {"ensure": "running"}}]}
          """);

      TendProcess slow = site.tend("run", "--puppet", "catalog.json").start().awaitConverged();
      site.shell("rm made asked");
      site.awaitShell("ls made 2>/dev/null || true", "made");
      slow.stop().succeeded();
      assertThat(site.shell("cat unguarded once | wc -l; ls"))
          .startsWith("2\n")
          .doesNotContain("asked");

      site.tend("run", "--puppet", "catalog.json", "--puppet-conf", "puppet.conf").start();
      site.awaitShell("rm asked 2>/dev/null && echo gone || true", "gone");
      site.awaitShell("ls asked 2>/dev/null || true", "asked");
      site.awaitShell("sed -n 3= unguarded; sed -n 3= once", "3\n3");
    }
  }

  private static void offerPackages(TestSite site) throws IOException {
    new DebRepository(site::shell, "tiny")
        .publish(
            DebPackage.of("tiny-new", "1").file("/etc/tiny-new", "new"),
            DebPackage.of("tiny-pinned", "1"),
            DebPackage.of("tiny-pinned", "2"),
            DebPackage.of("tiny-old", "1"),
            DebPackage.of("tiny-old", "2"),
            DebPackage.of("tiny-real", "1").with("Provides", "tiny-virtual"),
            DebPackage.of("tiny-removed", "1").file("/etc/tiny-removed", "stays"),
            DebPackage.of("tiny-purged", "1").file("/etc/tiny-purged", "goes"))
        .updateIndex();
  }
}
