package dev.tend.resource.archive;

import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.VerifyingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the entries that a {@link FolderComparison} found missing or different. Each file appears
 * whole, or not at all.
 */
final class ArchiveUnpacker {
  /** Drafts that wait together share their syncs. Each holds a descriptor. */
  private static final int MAX_DRAFTS = 32;

  private final TargetFolder target;
  private final Access owners;
  private final List<Draft> drafts = new ArrayList<>();
  private String draftsFolder = "";

  ArchiveUnpacker(TargetFolder target, Access owners) {
    this.target = target;
    this.owners = owners;
  }

  void write(List<UnpackedEntry> items, ArchiveReader source)
      throws IOException, InterruptedException {
    Map<Integer, List<UnpackedEntry>> files = new HashMap<>();
    for (UnpackedEntry item : items) {
      if (item.isFolder()) {
        target.makeFolder(item.name(), item.access(owners));
      } else if (item.type() == Status.Type.LINK) {
        target.makeLink(item.name(), item.content(), owners);
      } else {
        files.computeIfAbsent(item.ordinal(), _ -> new ArrayList<>()).add(item);
      }
    }
    try {
      if (!files.isEmpty()) {
        source.read((ordinal, member) -> write(files.getOrDefault(ordinal, List.of()), member));
      }
      commit();
    } finally {
      drafts.forEach(Draft::close);
    }
    target.sync();
  }

  /**
   * Writes one member under all its names. The later ones are hard links in the archive, and become
   * copies.
   */
  private void write(List<UnpackedEntry> names, ArchiveMember member)
      throws IOException, InterruptedException {
    if (names.isEmpty()) {
      return;
    }
    draft(names.getFirst(), member.content());
    for (UnpackedEntry copy : names.subList(1, names.size())) {
      commit();
      try (InputStream content = target.read(names.getFirst().name())) {
        draft(copy, content);
      }
    }
  }

  private void draft(UnpackedEntry item, InputStream content)
      throws IOException, InterruptedException {
    String folder = UnpackedEntry.parentOf(item.name());
    if (drafts.size() == MAX_DRAFTS || !folder.equals(draftsFolder)) {
      commit();
    }
    draftsFolder = folder;
    InputStream verified =
        new VerifyingInputStream(content, Optional.of(new Checksum(item.content())), item.name());
    drafts.add(target.draft(item.name(), verified, item.access(owners)));
  }

  private void commit() throws Failure, InterruptedException {
    for (Draft draft : drafts) {
      draft.commit();
    }
    drafts.clear();
  }
}
