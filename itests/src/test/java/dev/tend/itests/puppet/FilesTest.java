package dev.tend.itests.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** File and concat: each of what may be there first, against each of what may be declared. */
@OnTestHost
class FilesTest {
  /** Commands that leave something at {@code $p}. */
  private static final Map<String, String> FOUND =
      Map.of(
          "none", "true",
          "file", "echo old > $p; chmod 4604 $p; chown -h daemon:daemon $p; chmod u+s $p",
          "link", "ln -s /srv/aside/file $p",
          "dirlink", "ln -s /srv/aside $p",
          "fifo", "mkfifo -m 620 $p",
          "dir", "mkdir -m 700 $p $p/sub; echo a > $p/one; echo b > $p/sub/b; chmod 600 $p/one");

  private static final String ACCESS = "owner => 'bin', group => 2, mode => '0640'";
  private static final String TREE = "source => 'puppet:///modules/shop/tree', ";

  /** Attributes, and whether Puppet fails or never settles if a directory is there first. */
  private record Declared(String name, String attributes, boolean balksAtDirectory) {}

  private static final List<Declared> DECLARED =
      List.of(
          new Declared("unset", ACCESS, false),
          new Declared("unset-deep", "recurse => true, " + ACCESS, false),
          new Declared("file", "ensure => file", true),
          new Declared("file-forced", "ensure => file, force => true, mode => '0750'", false),
          new Declared("content", "content => 'new', show_diff => false, checksum => md5", true),
          new Declared("secret", "content => Sensitive('hunter2'), force => true", false),
          new Declared("binary", "content => Binary('AP/+gA=='), seltype => 'etc_t'", true),
          new Declared("once", "content => 'new', replace => false, " + ACCESS, false),
          new Declared("checked", "content => '5%', validate_cmd => '/bin/grep 5 %'", true),
          new Declared("present", "ensure => present, " + ACCESS, false),
          new Declared("present-full", "ensure => present, content => 'new', force => true", false),
          new Declared("symbolic", "ensure => present, mode => 'a+X,u=rw,g+w,o='", false),
          new Declared("everyone", "ensure => present, mode => '+w'", false),
          new Declared("directory", "ensure => directory, purge => true, " + ACCESS, false),
          new Declared("directory-once", "ensure => directory, replace => false", false),
          new Declared("directory-deep", "ensure => directory, recurse => true, " + ACCESS, false),
          new Declared(
              "purged", "ensure => directory, recurse => true, purge => true, " + ACCESS, true),
          new Declared(
              "emptied",
              "ensure => directory, recurse => true, purge => true, force => true",
              false),
          new Declared("link", "ensure => link, target => '../x', " + ACCESS, true),
          new Declared("link-forced", "ensure => '/srv/aside/file', force => true", false),
          new Declared("link-once", "target => '/srv/aside', replace => false", false),
          new Declared("absent", "ensure => absent", true),
          new Declared("absent-forced", "ensure => absent, force => true, backup => false", false),
          new Declared("absent-never", "ensure => absent, replace => false, " + ACCESS, false),
          new Declared(
              "module",
              "source => ['puppet:///modules/shop/no', 'puppet:///modules/shop/tree/one']",
              true),
          new Declared("local", "ensure => directory, source => 'file:///srv/aside/file'", true),
          new Declared("copied-link", "source => 'puppet:///modules/shop/tree/link'", true),
          new Declared("top-only", TREE + "ensure => file", false),
          new Declared("tree", TREE + "recurse => true", false),
          new Declared("tree-owned", TREE + "recurse => true, " + ACCESS, false),
          new Declared("tree-once", TREE + "recurse => true, replace => false, " + ACCESS, false),
          new Declared("remote", TREE + "recurse => remote, purge => true, " + ACCESS, false),
          new Declared("mirror", TREE + "recurse => true, purge => true, force => true", false));

  private static final String SOURCES =
      """
      mkdir -p /srv/t /srv/aside /srv/code/modules/shop/files/tree/deep
      echo aside > /srv/aside/file; chmod 600 /srv/aside/file
      cd /srv/code/modules/shop/files/tree
      printf one > one; echo two > deep/two; ln -s one link; chmod 700 one deep; chown -R daemon .
      """;

  private static final String CONCATS =
      """
      concat { 'titled': path => '/srv/t/alpha', warn => true, ensure_newline => true, mode => '0600' }
      concat { '/srv/t/numeric': order => numeric, owner => 'bin', validate_cmd => '/bin/test -s %' }
      ['10', 9, '09', '100'].each |$i, $order| {
        concat::fragment { "a${i}": target => 'titled', order => $order, content => "a${order}" }
        concat::fragment { "n${3 - $i}": target => '/srv/t/numeric', order => $order, content => "${order} " }
      }
      concat::fragment { 'by-path': target => '/srv/t/alpha', source => 'puppet:///modules/shop/tree/one' }
      concat::fragment { 'Local': target => 'titled', source => ['/srv/no', '/srv/aside/file'] }
      concat_fragment { 'by-tag': target => 'other', tag => 'titled', content => '', order => '1_' }
      concat_fragment { 'secret': target => 'titled', content => Sensitive("hunter2\\n"), order => '1' }
      concat { '/srv/t/no-fragments': }
      concat { '/srv/t/gone': ensure => absent }
      """;

  private static final String FAILING =
      """
      file { '/srv/t/no/file': content => '' }
      file { '/srv/t/nor/directory': ensure => directory, force => true, recurse => true }
      file { '/srv/t/invalid': content => 'x', validate_cmd => '/bin/false' }
      file { '/srv/t/sourceless': source => '/srv/no' }
      """;

  @Test
  void tendLeavesWhatPuppetLeavesWhateverWasThere() throws IOException {
    try (PuppetComparison comparison = new PuppetComparison("concat", "stdlib")) {
      comparison.shell(SOURCES + "touch /srv/t/gone");

      contest(comparison, false, CONCATS, 2);
      assertThat(comparison.agreeOn("cat /srv/t/alpha"))
          .contains("EDIT.\na09\n\nhunter2\naside\na10\none\n");
      assertThat(comparison.agreeOn("cat /srv/t/numeric")).isEqualTo("09 9 10 100");
      comparison.puppetFindsNothingAfterTend();

      contest(comparison, true, FAILING, 6);
    }
  }

  private static void contest(PuppetComparison comparison, boolean balking, String more, int status)
      throws IOException {
    StringBuilder setup = new StringBuilder();
    StringBuilder manifest = new StringBuilder(more);
    for (Declared declared : DECLARED) {
      FOUND.forEach((found, command) -> {
        // Puppet cannot put a source's entries into what is no directory and stays.
        boolean blocked =
            declared.name.equals("tree-once") && !Set.of("none", "dir").contains(found);
        if (!blocked && balking == (declared.balksAtDirectory && found.equals("dir"))) {
          String path = "/srv/t/" + declared.name + "." + found;
          setup.append("p=%s; %s\n".formatted(path, command));
          manifest.append("file { '%s': %s }\n".formatted(path, declared.attributes));
        }
      });
    }
    comparison.shell(setup.toString());
    comparison.write("site.pp", manifest.toString());

    TendResult ending = comparison.apply(status);

    assertThat(ending.log()).containsPattern("\\b(\\d+) of \\1 resources are native");
    assertThat(ending.all()).doesNotContain("hunter2");
    comparison.agreeOnTrees("/srv/t /srv/aside");
  }

  @Test
  void aPlanNamesWhatAPurgeTakesAndCountsWhatRecurseChanges() throws IOException {
    try (TestHost host = PuppetHosts.boot("puppet");
        TestSite site = host.site()) {
      // No walk would get through the nest, so a plan without complaint has not entered that
      // folder.
      site.shell(
          """
          mkdir -p purged/sub deep; touch purged/declared purged/made
          (cd deep; seq 20000 | xargs touch); cp -al deep flat; mkdir -p flat/nest/$(seq -s / 300)
          chmod 700 flat
          """);
      site.write(
          "site.pp",
          """
          exec { '/bin/touch $DIR/purged/made': creates => '$DIR/purged/made' }
          file { '$DIR/purged': ensure => directory, recurse => true, purge => true }
          file { '$DIR/purged/declared': ensure => file }
          file { '$DIR/flat': ensure => directory, mode => '0755' }
          file { '$DIR/deep': ensure => directory, mode => '0755', recurse => true }
          """);

      TendResult plan = site.tend("plan", "site.pp", "--out", "site.plan").finish().succeeded();

      assertThat(plan.out())
          .containsPattern("remove: .*made\n")
          .contains("0700 -> 0755")
          .containsOnlyOnce("20000 entries")
          .doesNotContain("sub", "unknown");
      site.tend("apply", "site.plan").finish().succeeded();
      assertThat(site.shell("ls purged | xargs; stat -c %a deep/20000"))
          .isEqualTo("declared sub\n755");

      // Now the exec makes its file. It runs once, as under Puppet, although the purge takes that
      // away.
      assertThat(site.tend("run", "site.pp", "--converged-timeout", "1").finish().succeeded().log())
          .containsOnlyOnce("made]: changed");
      assertThat(site.shell("ls purged | xargs")).isEqualTo("declared sub");
    }
  }
}
