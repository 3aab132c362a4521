package dev.tend.resource.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.VerifyingInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** Reads the members of an archive, in whichever format its first bytes announce. */
record ArchiveReader(Path path, Checksum checksum) {
  private static final int BUFFER = 1 << 16;
  private static final int XZ_MEMORY_KIB = 256 << 10;
  private static final int TAR_BLOCK = 512;
  private static final int LONGEST_LINK = 4096;

  /** The first bytes of formats that are not read, so that a sound file is not called damaged. */
  private static final Map<String, String> OTHER_FORMATS =
      Map.of(
          "04224d18", "lz4",
          "4c5a495001", "lzip",
          "5d000080", "lzma",
          "894c5a4f", "lzop",
          "1f9d", "compress",
          "377abcaf271c", "7z",
          "526172211a07", "rar");

  /** Headers are held in memory, so they need a tighter limit than content. */
  private static final long BETWEEN_MEMBERS = 16 << 20;

  /**
   * Makes the library hand over each byte of a name as it is. It would otherwise turn each that is
   * not UTF-8 into "?" without telling, so that two members could overwrite each other.
   */
  private static final Charset RAW_NAMES = ISO_8859_1;

  void read(ArchiveMember.Visitor visitor) throws Failure, InterruptedException {
    try (FileChannel channel = FileChannel.open(path)) {
      // The checksum is verified through the descriptor that is then unpacked, so the file cannot
      // be swapped in between.
      new VerifyingInputStream(
              Channels.newInputStream(channel), Optional.of(checksum), path.toString())
          .transferTo(OutputStream.nullOutputStream());
      InputStream in =
          new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER);
      in.mark(6);
      String magic = HexFormat.of().formatHex(in.readNBytes(6));
      in.reset();
      if (magic.matches("504b(0304|0506).*")) {
        readZip(channel, visitor);
      } else {
        readTar(decompressed(in, magic), visitor);
      }
    } catch (Failure explained) {
      throw explained;
    } catch (IOException | RuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new Failure(
          "%s cannot be read as a tar or zip file (%s); fetch it again"
              .formatted(path, Objects.requireNonNullElse(e.getMessage(), "it ends too soon")));
    }
  }

  private InputStream decompressed(InputStream in, String magic) throws IOException {
    if (magic.startsWith("1f8b")) {
      return new GZIPInputStream(in, BUFFER);
    } else if (magic.matches("425a683[1-9]3141")) {
      return new BZip2CompressorInputStream(in, true);
    } else if (magic.matches("(28b52ffd|5.2a4d18).*")) {
      // The second is a frame to skip, with which pzstd begins.
      return new LibzstdInputStream(in);
    }
    for (Map.Entry<String, String> format : OTHER_FORMATS.entrySet()) {
      if (magic.startsWith(format.getKey())) {
        throw unsupported(format.getValue());
      }
    }
    return magic.equals("fd377a585a00") ? new XZInputStream(in, XZ_MEMORY_KIB) : in;
  }

  private Failure unsupported(String format) {
    return new Failure(
        "%s is packed with %s, which is not supported; use zip, or tar with gzip, bzip2, xz or zstd"
            .formatted(path, format));
  }

  private static void readTar(InputStream plain, ArchiveMember.Visitor visitor)
      throws IOException, InterruptedException {
    SizeLimitedInputStream limited =
        new SizeLimitedInputStream(
            plain, () -> new IOException("a header or its padding is too long"));
    try (plain;
        TarArchiveInputStream tar = new TarArchiveInputStream(limited, RAW_NAMES.name())) {
      for (int ordinal = 0; ; ordinal++) {
        limited.allow(BETWEEN_MEMBERS);
        TarArchiveEntry entry = tar.getNextEntry();
        if (entry == null) {
          // The library takes the end of the stream for the block of zeros that ends an archive.
          if (ordinal > 0 && BETWEEN_MEMBERS - limited.left() < TAR_BLOCK) {
            throw new EOFException();
          }
          break;
        }
        if (!entry.isCheckSumOK()) {
          throw new IOException("a header is damaged");
        }
        limited.allow(Long.MAX_VALUE);
        String name = tarName(entry.getName());
        String target = tarName(entry.getLinkName());
        visitor.visit(
            ordinal, new ArchiveMember(name, typeOf(entry), entry.getMode(), target, tar));
        tar.transferTo(OutputStream.nullOutputStream());
      }
      // The compressor's own checksum comes last, and is verified only if it is read.
      limited.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static ArchiveMember.Type typeOf(TarArchiveEntry entry) {
    return switch (entry.getLinkFlag()) {
      case 0, '0', '7', 'S' ->
          entry.isDirectory() ? ArchiveMember.Type.FOLDER : ArchiveMember.Type.FILE;
      case '1' -> ArchiveMember.Type.HARD_LINK;
      case '2' -> ArchiveMember.Type.LINK;
      case '5' -> ArchiveMember.Type.FOLDER;
      default -> ArchiveMember.Type.SPECIAL;
    };
  }

  private void readZip(FileChannel channel, ArchiveMember.Visitor visitor)
      throws IOException, InterruptedException {
    try (ZipFile zip =
        ZipFile.builder().setSeekableByteChannel(channel).setCharset(RAW_NAMES).get()) {
      int ordinal = 0;
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        // Methods above bzip2 need decoders that this bundle does not embed.
        if (entry.getMethod() > 12) {
          throw unsupported("zip's method " + entry.getMethod());
        }
        if (entry.getGeneralPurposeBit().usesEncryption()) {
          throw unsupported("a password");
        }
        try (CheckedInputStream in =
            new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
          ArchiveMember.Type type = typeOf(entry);
          String target =
              type == ArchiveMember.Type.LINK ? new String(in.readNBytes(LONGEST_LINK), UTF_8) : "";
          int usual = type == ArchiveMember.Type.FOLDER ? 0755 : 0644;
          int mode = entry.getUnixMode() == 0 ? usual : entry.getUnixMode();
          visitor.visit(ordinal++, new ArchiveMember(zipName(entry), type, mode, target, in));
          if (in.read() < 0 && in.getChecksum().getValue() != entry.getCrc()) {
            throw new IOException(entry.getName() + " is damaged");
          }
        }
      }
    }
  }

  private static ArchiveMember.Type typeOf(ZipArchiveEntry entry) {
    return switch (entry.getUnixMode() & 0170000) {
      case 0, 0100000 -> entry.isDirectory() ? ArchiveMember.Type.FOLDER : ArchiveMember.Type.FILE;
      case 0040000 -> ArchiveMember.Type.FOLDER;
      case 0120000 -> ArchiveMember.Type.LINK;
      default -> ArchiveMember.Type.SPECIAL;
    };
  }

  /**
   * The library has already decoded a name from a PAX header. Such a name passes unchanged, unless
   * its characters happen to spell UTF-8 once more.
   */
  private static String tarName(String name) {
    return RAW_NAMES.newEncoder().canEncode(name) ? decode(name, ISO_8859_1) : name;
  }

  private static String zipName(ZipArchiveEntry entry) {
    return entry.getNameSource() == ZipArchiveEntry.NameSource.NAME
        ? decode(entry.getName(), Charset.forName("IBM437"))
        : entry.getName();
  }

  /** A name is read as UTF-8 or, if it is not that, in the format's old encoding. */
  private static String decode(String raw, Charset otherwise) {
    byte[] bytes = raw.getBytes(RAW_NAMES);
    return Bytes.copyOf(bytes).text().orElseGet(() -> new String(bytes, otherwise));
  }
}
