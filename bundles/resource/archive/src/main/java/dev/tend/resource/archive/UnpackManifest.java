package dev.tend.resource.archive;

import dev.tend.api.Bytes;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.StateFile;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What was last unpacked into a folder. With it a check need not read the archive, and can tell
 * which entries a new archive no longer holds. This is a stored format.
 *
 * @param unpackKey see {@link ArchiveSpec#unpackKey}
 * @param createdFolders the folders that Tend made; it leaves the others as they are
 */
record UnpackManifest(String unpackKey, List<UnpackedEntry> items, Set<String> createdFolders) {
  private static final UnpackManifest NONE = new UnpackManifest("", List.of(), Set.of());

  /** A damaged manifest counts as none. */
  static UnpackManifest read(Context context, Path folder) throws IOException {
    Bytes stored = stateFile(context, folder).read().orElse(Bytes.EMPTY);
    try (DataInputStream in = new DataInputStream(stored.stream())) {
      String unpackKey = in.readUTF();
      List<UnpackedEntry> items = new ArrayList<>();
      Set<String> createdFolders = new HashSet<>();
      for (int left = in.readInt(); left > 0; left--) {
        String name = in.readUTF();
        Status.Type type = Status.Type.valueOf(in.readUTF());
        items.add(new UnpackedEntry(name, type, in.readInt(), in.readUTF(), in.readInt()));
        if (in.readBoolean()) {
          createdFolders.add(name);
        }
      }
      return new UnpackManifest(unpackKey, items, createdFolders);
    } catch (EOFException | UTFDataFormatException | IllegalArgumentException none) {
      return NONE;
    }
  }

  void write(Context context, Path folder) throws IOException, InterruptedException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(unpackKey);
      out.writeInt(items.size());
      for (UnpackedEntry item : items) {
        out.writeUTF(item.name());
        out.writeUTF(item.type().name());
        out.writeInt(item.mode());
        out.writeUTF(item.content());
        out.writeInt(item.ordinal());
        out.writeBoolean(createdFolders.contains(item.name()));
      }
    }
    stateFile(context, folder).write(Bytes.copyOf(bytes.toByteArray()));
  }

  static StateFile stateFile(Context context, Path folder) {
    return new StateFile(context, "manifest1-" + Sha256.hex(folder.toString()));
  }
}
