package dev.tend.resource.archive;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.NextToGraph;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Uid;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.FileOwnership;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of an archive. */
@Doc(
    "Keeps the entries of a tar or zip file unpacked in a folder, and leaves other files there alone.")
public record ArchiveSpec(
    @Doc("The folder to unpack into. It is made if its parent exists.") @DefaultsToName Path path,
    @Doc("A zip file, or a tar file: plain, gzip, bzip2, xz or zstd. Its content tells which.")
        @NextToGraph
        Path source,
    @Doc("sha256:HEX or sha512:HEX. A source with other content is refused.")
        Optional<Checksum> checksum,
    @Doc("How many leading folders to take off each name.") @Default("0") @Range(min = 0) int strip,
    @Doc("Owns what is unpacked, by name or number. The archive's own owners are ignored.")
        Optional<String> owner,
    @Doc("The group of what is unpacked, by name or number.") Optional<String> group,
    @Doc("Keeps set-user-ID and set-group-ID bits.") boolean allowSetid,
    @Doc(
            "Accepts symbolic links that may point out of the folder. Nothing is written through them.")
        boolean allowOutsideLinks,
    @Doc("The most that it may unpack to, in MiB.")
        @Default("32768")
        @Range(min = 1, max = 1L << 40)
        long maxSize) {

  Path folder() {
    return path.normalize();
  }

  FileOwnership ownership() {
    return new FileOwnership(owner, group);
  }

  /**
   * Touched by every resource that unpacks this source into this folder, so that the undo of a
   * renamed one removes nothing.
   */
  Uid unpackedUid() {
    return new Uid("unpacked", source.normalize() + " into " + folder());
  }

  /** Everything that decides which entries a source unpacks to. The manifest stores it. */
  String unpackKey(Checksum content) {
    return List.of(content, strip, allowSetid, allowOutsideLinks, maxSize).toString();
  }
}
