package dev.tend.resource.archive;

import static dev.tend.api.kind.Cause.EVENT;
import static dev.tend.api.kind.Cause.START;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.kit.disk.Checksum;
import dev.tend.linux.KindDriver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ArchiveKindTest {
  @AutoClose private final KindDriver<ArchiveSpec> driver;
  private final Path source;
  private final Path app;
  private final Path outside;

  ArchiveKindTest(@TempDir Path folder) throws IOException {
    driver = new KindDriver<>(new ArchiveKind(), folder);
    source = folder.resolve("source");
    app = folder.resolve("app");
    outside = Files.createDirectory(folder.resolve("outside"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "xz"})
  void knowsEachCompressionByItsContentAndNoticesItsEndMissing(String format) throws Exception {
    byte[] packed = compressed(format, new TarBuilder().file("v1/bin/run", "code").bytes());
    refuses(Arrays.copyOf(packed, packed.length - 3), "cannot be read");

    Files.write(source, packed);
    driver.apply(spec(1, false), START);

    assertThat(app.resolve("bin/run")).hasContent("code");
  }

  @Test
  void unpacksZstdOfSeveralFramesAndNoticesDamage() throws Exception {
    // Made by zstd from a tar file, in two frames, after a frame to skip.
    byte[] packed =
        Base64.getDecoder()
            .decode(
                "UCpNGAEAAAAAKLUv/QRo1AEA4GJpZwAwNjQ0MjIyMzc2NDM3ACAwAHVzdGFyAHgLAPz9IJc5UCAP"
                    + "QAG4xDtheHEVXIALvMAA4PYEiAMAEHjEJOA0KLUv/QRoTAAACHgBAPz/ORACAgAQeGUAAAgAAgA8"
                    + "dn3pTckBELr0WJg=");
    refuses(Arrays.copyOf(packed, packed.length - 3), "ends too soon");
    byte[] damaged = packed.clone();
    damaged[damaged.length - 1]++;
    refuses(damaged, "checksum");

    Files.write(source, packed);
    driver.apply(spec(0, false), START);

    assertThat(Files.readString(app.resolve("big"))).hasSize(600_000).matches("x+");
  }

  @Test
  void aFormatThatIsNotReadIsNamedAndNotCalledDamaged() throws Exception {
    refuses(compressed("lz4-framed", new TarBuilder().file("a", "b").bytes()), "packed with lz4");
  }

  @Test
  void aSourceThatIsBeingWrittenIsWaitedFor() throws Exception {
    Files.write(source, new TarBuilder().file("a", "one").bytes());
    Change change = (Change) driver.check(spec(0, false), START);
    try (OutputStream writer = Files.newOutputStream(source)) {
      assertThatThrownBy(change.action()::run)
          .isInstanceOfSatisfying(Failure.class, it -> assertThat(it.asksToCheckAgain()).isTrue());
      writer.write(new TarBuilder().file("a", "two").bytes());
      assertThat(driver.check(spec(0, false), START)).isInstanceOf(Finding.Waiting.class);
    }
    driver.apply(spec(0, false), START);
    assertThat(app.resolve("a")).hasContent("two");
  }

  @Test
  void aZipKeepsItsModesAndLinksAndIsCheckedForDamage() throws Exception {
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(source)) {
      zip.setMethod(ZipArchiveOutputStream.STORED);
      for (var each : Map.of("program", 0100755, "link", 0120777).entrySet()) {
        ZipArchiveEntry entry = new ZipArchiveEntry(each.getKey());
        entry.setUnixMode(each.getValue());
        zip.putArchiveEntry(entry);
        zip.write("payload".getBytes(UTF_8));
        zip.closeArchiveEntry();
      }
    }
    byte[] sound = Files.readAllBytes(source);
    refuses(
        new String(sound, ISO_8859_1).replace("payload", "damaged").getBytes(ISO_8859_1),
        "is damaged");

    Files.write(source, sound);
    driver.apply(spec(0, false), START);

    assertThat(mode("program")).isEqualTo(0755);
    assertThat(Files.readSymbolicLink(app.resolve("link"))).hasToString("payload");
  }

  @ParameterizedTest
  @CsvSource({
    "tar, UTF-8",
    "tar, ISO-8859-1",
    "pax, UTF-8",
    "zip, UTF-8",
    "zip, IBM437",
    "flagged, UTF-8"
  })
  void namesOutsideAsciiStayApart(String format, String charset) throws Exception {
    if (format.equals("tar") || format.equals("pax")) {
      try (var tar = new TarArchiveOutputStream(Files.newOutputStream(source), charset)) {
        tar.setAddPaxHeadersForNonAsciiNames(format.equals("pax"));
        addEmpty(tar, new TarArchiveEntry("café"), new TarArchiveEntry("cafè"));
      }
    } else {
      try (var zip = new ZipArchiveOutputStream(source)) {
        zip.setEncoding(charset);
        zip.setUseLanguageEncodingFlag(format.equals("flagged"));
        addEmpty(zip, new ZipArchiveEntry("café"), new ZipArchiveEntry("cafè"));
      }
    }

    List<String> names = new ArrayList<>();
    new ArchiveReader(source, Checksum.sha256(Bytes.copyOf(Files.readAllBytes(source))))
        .read((_, member) -> names.add(member.name()));

    assertThat(names).containsExactly("café", "cafè");
  }

  private static <E extends ArchiveEntry> void addEmpty(
      ArchiveOutputStream<E> out, E first, E second) throws IOException {
    for (E entry : List.of(first, second)) {
      out.putArchiveEntry(entry);
      out.closeArchiveEntry();
    }
  }

  @Test
  void anUnsoundArchiveWritesNothing() throws Exception {
    refuses(sound().file("../outside/x", "").bytes(), "leads out");
    refuses(sound().file(outside + "/x", "").bytes(), "leads out");
    refuses(sound().special("hard", '1', "../source").bytes(), "leads out");
    refuses(sound().special("hard", '1', "unknown").bytes(), "no earlier file");
    refuses(sound().special("up", '2', "../outside").bytes(), "may point out");
    refuses(
        sound().special("here", '2', ".").special("up", '2', "here/..").bytes(), "may point out");
    refuses(sound().special("here", '2', ".").file("here/x", "").bytes(), "beyond a link");
    refuses(sound().file("a/x", "").special("a", '2', ".").bytes(), "twice");
    refuses(sound().special("device", '3', "").bytes(), "device");
    refuses(compressed("gz", sound().file("bomb", "0".repeat(1 << 20)).bytes()), "max_size");
    refuses(Arrays.copyOf(sound().file("cut", "0".repeat(5000)).bytes(), 3000), "cannot be read");
    refuses("<html>Not found</html>".repeat(100).getBytes(UTF_8), "cannot be read");
    refuses(
        Arrays.copyOf(new TarBuilder().file("a", "1").file("b", "2").bytes(), 1024),
        "ends too soon");
    refuses(new byte[0], "nothing to unpack");
  }

  @Test
  void linksThatAreAlreadyThereAreNotFollowed() throws Exception {
    Files.write(source, new TarBuilder().file("file", "new").file("lib/x", "new").bytes());
    Files.createDirectory(app);
    Files.createSymbolicLink(app.resolve("file"), outside.resolve("file"));
    Files.createSymbolicLink(app.resolve("lib"), outside);
    assertThatThrownBy(() -> driver.check(spec(0, false), START))
        .hasMessageContaining("lib is a link");

    Files.delete(app.resolve("lib"));
    driver.apply(spec(0, false), START);

    assertThat(app.resolve("file")).hasContent("new");
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void setIdBitsAndOutsideLinksComeOnlyWhenAskedFor() throws Exception {
    Files.write(source, new TarBuilder().file("su", "code", 04777).bytes());
    driver.apply(spec(0, false), START);
    assertThat(mode("su")).isEqualTo(0755);

    Files.write(
        source,
        new TarBuilder().file("su", "code", 04777).special("out", '2', "../outside").bytes());
    driver.apply(spec(0, true), START);
    assertThat(mode("su")).isEqualTo(04755);
    assertThat(app.resolve("out")).isSymbolicLink();
  }

  @Test
  void aNewSourceTakesAwayWhatTheOldOneLeftUnlessItWasEdited() throws Exception {
    Files.write(
        source, new TarBuilder().file("old/x", "1").file("edited", "1").file("turns", "1").bytes());
    driver.apply(spec(0, false), START);
    Files.writeString(app.resolve("edited"), "mine");

    Files.write(
        source, new TarBuilder().file("turns/x", "2").special("old", '1', "turns/x").bytes());
    driver.apply(spec(0, false), EVENT);

    assertThat(app.resolve("old")).hasContent("2");
    assertThat(app.resolve("turns/x")).hasContent("2");
    assertThat(app.resolve("edited")).hasContent("mine");
    driver.expectInOrder(spec(0, false), EVENT);
  }

  @Test
  void aRepairWritesOnlyWhatWasEdited() throws Exception {
    Files.write(source, sound().file("other", "1").bytes());
    driver.apply(spec(0, false), START);
    Files.writeString(app.resolve("other"), "2");

    assertThat(driver.apply(spec(0, false), EVENT).diffs())
        .containsExactly(Diff.of("other", "different", "unpacked"));
    assertThat(app.resolve("other")).hasContent("1");
  }

  @Test
  void aSourceWithAnotherChecksumIsRefused() throws Exception {
    Files.write(source, sound().bytes());
    Optional<Checksum> other = Optional.of(Checksum.sha256(Bytes.EMPTY));
    ArchiveSpec want =
        new ArchiveSpec(app, source, other, 0, Optional.empty(), Optional.empty(), false, false, 1);

    assertThatThrownBy(() -> driver.check(want, START))
        .hasMessageContaining("should have " + other.orElseThrow());
  }

  private void refuses(byte[] archive, String message) throws IOException {
    Files.write(source, archive);
    assertThatThrownBy(() -> driver.apply(spec(0, false), START))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
    assertThat(app).doesNotExist();
    assertThat(outside).isEmptyDirectory();
  }

  private static TarBuilder sound() throws IOException {
    return new TarBuilder().file("sound", "content");
  }

  private static byte[] compressed(String format, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private int mode(String name) throws IOException {
    return (int) Files.getAttribute(app.resolve(name), "unix:mode") & 07777;
  }

  private ArchiveSpec spec(int strip, boolean lenient) {
    return new ArchiveSpec(
        app,
        source,
        Optional.empty(),
        strip,
        Optional.empty(),
        Optional.empty(),
        lenient,
        lenient,
        1);
  }
}
