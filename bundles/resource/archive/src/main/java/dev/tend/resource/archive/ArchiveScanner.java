package dev.tend.resource.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads a whole archive and lists its entries before anything is written, so that a damaged,
 * oversized or unsafe one is refused as a whole.
 */
final class ArchiveScanner {
  private static final int MAX_ENTRIES = 500_000;
  private static final int LONGEST_NAME = 4095;
  private static final int LONGEST_PART = 255;

  private record Content(String checksum, int ordinal, long size) {}

  private final ArchiveSpec want;
  private final TreeMap<String, UnpackedEntry> items = new TreeMap<>();
  private final Map<List<String>, Content> files = new HashMap<>();
  private long bytesLeft;

  private ArchiveScanner(ArchiveSpec want) {
    this.want = want;
    bytesLeft = want.maxSize() << 20;
    items.put("", UnpackedEntry.folder("", 0755));
  }

  /** A folder comes before all that is in it. */
  static List<UnpackedEntry> of(ArchiveSpec want, ArchiveReader source)
      throws Failure, InterruptedException {
    ArchiveScanner listing = new ArchiveScanner(want);
    source.read(listing::add);
    if (listing.items.size() == 1) {
      String suspect = want.strip() > 0 ? "strip" : "the source";
      throw new Failure(want.source() + " holds nothing to unpack; check " + suspect);
    }
    return List.copyOf(listing.items.values());
  }

  private void add(int ordinal, ArchiveMember member) throws IOException {
    if (Math.max(ordinal, items.size()) > MAX_ENTRIES) {
      throw new Failure(want.source() + " holds more than " + MAX_ENTRIES + " entries; split it");
    }
    List<String> parts = partsOf(member.name(), member);
    Content content = measure(ordinal, member);
    if (member.type() == ArchiveMember.Type.HARD_LINK) {
      content = files.get(partsOf(member.target(), member));
      if (content == null) {
        throw refusal(member, "is a hard link to no earlier file of the archive");
      }
      bytesLeft -= content.size();
      if (bytesLeft < 0) {
        throw tooLarge();
      }
    }
    if (member.type() == ArchiveMember.Type.FILE || member.type() == ArchiveMember.Type.HARD_LINK) {
      files.put(parts, content);
    }
    if (parts.size() <= want.strip()) {
      return;
    }
    String name = String.join("/", parts.subList(want.strip(), parts.size()));
    int mode = member.mode() & (want.allowSetid() ? 07755 : 01755);
    int depth = parts.size() - want.strip() - 1;
    UnpackedEntry item =
        switch (member.type()) {
          case FOLDER -> UnpackedEntry.folder(name, mode | 0700);
          case FILE, HARD_LINK ->
              new UnpackedEntry(
                  name, Status.Type.FILE, mode | 0400, content.checksum(), content.ordinal());
          case LINK -> new UnpackedEntry(name, Status.Type.LINK, 0, targetOf(member, depth), -1);
          case SPECIAL -> throw refusal(member, "is a device or another special file");
        };
    put(member, item);
  }

  private Content measure(int ordinal, ArchiveMember member) throws IOException {
    SizeLimitedInputStream limited = new SizeLimitedInputStream(member.content(), this::tooLarge);
    limited.allow(bytesLeft);
    String checksum = Sha256.hex(limited);
    long size = bytesLeft - limited.left();
    bytesLeft -= size;
    return new Content(checksum, ordinal, size);
  }

  private void put(ArchiveMember member, UnpackedEntry item) throws Failure {
    UnpackedEntry earlier = items.put(item.name(), item);
    if (earlier != null && earlier.isFolder() != item.isFolder()) {
      throw refusal(member, "is there twice, once as a folder");
    }
    for (String above = UnpackedEntry.parentOf(item.name());
        !above.isEmpty();
        above = UnpackedEntry.parentOf(above)) {
      if (!items.computeIfAbsent(above, name -> UnpackedEntry.folder(name, 0755)).isFolder()) {
        throw refusal(member, "lies beyond a link or a file");
      }
    }
  }

  private List<String> partsOf(String name, ArchiveMember member) throws Failure {
    List<String> parts =
        Stream.of(name.split("/", -1))
            .filter(part -> !part.isEmpty() && !part.equals("."))
            .toList();
    if (name.startsWith("/") || parts.contains("..")) {
      throw refusal(member, "leads out of the folder");
    }
    if (isInvalidPath(name)
        || parts.stream().anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_PART)) {
      throw refusal(member, "has a name that no file can have");
    }
    // To tar, the dot of "./name" is a component to strip.
    return name.startsWith("./") && want.strip() > 0
        ? Stream.concat(Stream.of("."), parts.stream()).toList()
        : parts;
  }

  /**
   * Only leading ".." parts are allowed. After a name, which may be another link, ".." could lead
   * anywhere.
   */
  private String targetOf(ArchiveMember link, int depth) throws Failure {
    String target = link.target();
    if (target.isEmpty() || isInvalidPath(target)) {
      throw refusal(link, "has a target that no link can have");
    }
    List<String> parts = List.of(target.split("/", -1));
    long ups =
        parts.stream()
            .takeWhile(part -> part.equals("..") || part.equals("."))
            .filter(".."::equals)
            .count();
    if (!want.allowOutsideLinks()
        && (target.startsWith("/") || ups > depth || ups < Collections.frequency(parts, ".."))) {
      throw new Failure(
          "%s: the link \"%s\" may point out of the folder; set allow_outside_links if that is meant"
              .formatted(want.source(), link.name()));
    }
    return target;
  }

  private static boolean isInvalidPath(String text) {
    return text.indexOf(0) >= 0 || text.getBytes(UTF_8).length > LONGEST_NAME;
  }

  private Failure tooLarge() {
    return new Failure(
        "%s unpacks to more than %d MiB; raise max_size if that is right"
            .formatted(want.source(), want.maxSize()));
  }

  private Failure refusal(ArchiveMember member, String fault) {
    return new Failure(
        "%s: the entry \"%.200s\" %s; pack the archive without it"
            .formatted(want.source(), member.name(), fault));
  }
}
