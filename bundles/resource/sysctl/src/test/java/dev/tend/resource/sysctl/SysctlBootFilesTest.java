package dev.tend.resource.sysctl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SysctlBootFilesTest {
  @TempDir Path root;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  private String overriding(String own, String key, String value) throws IOException {
    return new SysctlBootFiles(root)
        .overriding(root.resolve(own), SysctlKey.of(key), value)
        .map(SysctlBootFiles.Conflict::message)
        .orElse("");
  }

  @Test
  void onlyALaterFileWithAnotherValueOverrides() throws IOException {
    write("usr/lib/sysctl.d/50-vendor.conf", "# vendor\nvm/swappiness = 60\n");
    assertThat(overriding("etc/sysctl.d/10-own.conf", "vm.swappiness", "1"))
        .contains("50-vendor.conf:2");
    assertThat(overriding("etc/sysctl.d/10-own.conf", "vm.swappiness", "60")).isEmpty();
    assertThat(overriding("etc/sysctl.d/60-own.conf", "vm.swappiness", "1")).isEmpty();
    assertThat(overriding("srv/elsewhere.conf", "vm.swappiness", "1")).isEmpty();
    write("etc/sysctl.d/50-vendor.conf", "");
    assertThat(overriding("etc/sysctl.d/10-own.conf", "vm.swappiness", "1")).isEmpty();
  }

  @Test
  void sysctlConfIsReadLastAndAlsoWhereALinkLeadsToIt() throws IOException {
    write("etc/sysctl.conf", "vm.swappiness = 60\n");
    write("etc/sysctl.d/zz.conf", "vm.dirty_ratio = 5\n");
    Files.createSymbolicLink(root.resolve("etc/sysctl.d/99.conf"), Path.of("../sysctl.conf"));
    assertThat(overriding("etc/sysctl.d/vm.conf", "vm.swappiness", "1")).contains("sysctl.conf:1");
    assertThat(overriding("etc/sysctl.conf", "vm.swappiness", "1")).isEmpty();
    assertThat(overriding("etc/sysctl.conf", "vm.dirty_ratio", "9")).contains("zz.conf:1");
  }

  @Test
  void turningForwardingOnLaterResetsRedirects() throws IOException {
    write("etc/sysctl.d/z.conf", "net.ipv4.ip_forward = 1\n");
    String key = "net.ipv4.conf.all.accept_redirects";
    assertThat(overriding("etc/sysctl.d/a.conf", key, "1")).contains("the kernel resets");
    assertThat(overriding("etc/sysctl.d/a.conf", key, "0")).isEmpty();
  }
}
