package dev.tend.resource.mount;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.kit.Presence;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MountTablesTest {
  private static final String TABLE =
      """
      1 0 8:1 / / rw - ext4 /dev/sda1 rw
      2 1 0:2 / /a/b rw - tmpfs covered rw
      3 1 0:3 / /a rw shared:1 - tmpfs lower rw
      4 3 0:4 / /a rw - tmpfs upper rw
      5 1 0:5 / /c\\040d rw,noexec,relatime - tmpfs tmpfs rw,size=1024k,mode=755
      """;

  private static List<String> unmet(String options) {
    return MountOptions.parse(options)
        .unmetBy(MountInfoEntry.at(Path.of("/c d"), TABLE).orElseThrow());
  }

  @Test
  void onlyTheMountThatShowsAtAPathCounts() {
    assertThat(MountInfoEntry.at(Path.of("/a"), TABLE).map(MountInfoEntry::source))
        .contains("upper");
    assertThat(MountInfoEntry.at(Path.of("/a/b"), TABLE)).isEmpty();
    assertThat(MountInfoEntry.at(Path.of("/"), TABLE).map(MountInfoEntry::source))
        .contains("/dev/sda1");
  }

  @Test
  void optionsThatTheKernelRewordsOrHidesAreNoDifference() {
    assertThat(unmet("defaults,size=1M,mode=0755,nofail,x-systemd.after=a,noexec")).isEmpty();
    assertThat(unmet("size=1048570")).isEmpty();
    assertThat(unmet("size=10%")).isEmpty();
    assertThat(unmet("size=2m,ro,exec,strictatime,dev"))
        .containsExactly("size=2m", "ro", "exec", "strictatime");
  }

  @Test
  void anEntryIsFoundThroughEscapesQuotesAndMissingFields() throws Failure {
    Bytes fstab = Bytes.utf8("# /c\\040d\nLABEL=\"x\"\t/c\\040d/  ext4 ro,nodev\n");
    FstabEntry same =
        new FstabEntry("LABEL=x", "/c d", "ext4", MountOptions.parse("nodev,ro"), 0, 0);
    FstabEntry other = new FstabEntry("a\\b", "/c d", "ext4", MountOptions.parse(""), 0, 2);
    assertThat(new FstabEdit(same, Presence.EXISTS).apply(fstab).diffs()).isEmpty();
    assertThat(new FstabEdit(other, Presence.ABSENT).apply(fstab).diffs()).isEmpty();
    assertThat(new FstabEdit(other, Presence.EXISTS).apply(fstab).text().lossyText())
        .isEqualTo("# /c\\040d\na\\134b /c\\040d ext4 defaults 0 2\n");
  }

  @Test
  void aDeviceNumberIsWrittenAsInMountinfo() {
    assertThat(MountDevices.numberOf(0x110301L)).isEqualTo("259:257");
  }
}
