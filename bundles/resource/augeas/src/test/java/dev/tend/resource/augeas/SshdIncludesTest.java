package dev.tend.resource.augeas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.kit.Presence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SshdIncludesTest {
  private final Path main;
  private final Path dropIns;
  private final String include;

  SshdIncludesTest(@TempDir Path folder) throws IOException {
    main = folder.resolve("sshd_config");
    dropIns = Files.createDirectory(folder.resolve("sshd_config.d"));
    include = "Include " + dropIns + "/*.conf\n";
    Files.writeString(main, include);
    Files.writeString(
        dropIns.resolve("50-cloud.conf"),
        "Port 1\npasswordauthentication yes\nMatch User a\nBanner x\n");
  }

  private static Optional<String> overriding(Path file, String keyword, String text)
      throws Failure {
    var setting = new AugeasSpec.Setting(keyword, Optional.of("any"), Presence.EXISTS);
    return SshdIncludes.overriding(
        new AugeasSpec(file, "Sshd.lns", List.of(setting)), Bytes.utf8(text));
  }

  @Test
  void anotherValueOverridesOnlyIfSshdReadsItFirst() throws Failure {
    String keyword = "PasswordAuthentication";

    assertThat(overriding(main, keyword, include + keyword + " no\n"))
        .get()
        .asString()
        .contains("50-cloud.conf:2");
    assertThat(overriding(main, keyword, include + keyword + " yes\n")).isEmpty();
    assertThat(overriding(main, keyword, keyword + " no\n" + include)).isEmpty();
  }

  @Test
  void aDropInThatIsYetToBeMadeTakesItsPlaceByName() throws Failure {
    String keyword = "PasswordAuthentication";

    assertThat(overriding(dropIns.resolve("10-a.conf"), keyword, keyword + " no\n")).isEmpty();
    assertThat(overriding(dropIns.resolve("90-a.conf"), keyword, keyword + " no\n")).isPresent();
  }

  @Test
  void cumulativeKeywordsAndMatchBlocksOverrideNothing() throws Failure {
    assertThat(overriding(main, "Port", include + "Port 2\n")).isEmpty();
    assertThat(overriding(main, "Banner", include + "Banner y\n")).isEmpty();
  }
}
