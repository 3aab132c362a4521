package dev.tend.service.remote.transfer;

import dev.tend.api.Bytes;
import dev.tend.api.Subscription;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.travel.Portable;
import dev.tend.engine.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Builds one child's manifest, and watches the files in it. Only one thread may use it. */
public final class ManifestBuilder implements AutoCloseable {
  private final TransferServices services;
  private final RemoteGapiContext context;
  private final Portable.Packer packer;
  private final Optional<Path> credentials;
  private final boolean watchesFiles;

  /** A source stays once it has been named, since the child may keep an older graph in force. */
  private final Set<Path> sources = new HashSet<>();

  private final List<Subscription> watches = new CopyOnWriteArrayList<>();
  private Portable.@Nullable Parcel parcel;
  private Map<String, ManifestItem> previousItems = Map.of();

  public ManifestBuilder(
      TransferServices services,
      RemoteGapiContext context,
      List<String> facts,
      Optional<Path> credentials,
      boolean watchesFiles)
      throws InvalidGraphException {
    this.services = services;
    this.context = context;
    this.credentials = credentials;
    this.watchesFiles = watchesFiles;
    packer = services.gapi().packer(context, facts);
  }

  /** Waits until none of the files is being written. */
  FileManifest build() throws IOException, InvalidGraphException, InterruptedException {
    if (watches.isEmpty() && watchesFiles) {
      watches.add(context.watch(services.deployFolder(), PathWatches.Scope.TREE));
    }
    FileManifest manifest = context.guard().load(this::buildOnce);
    previousItems = manifest.items;
    return manifest;
  }

  private FileManifest buildOnce() throws IOException, InvalidGraphException, InterruptedException {
    Portable.Parcel packed = parcel;
    FileManifest manifest = new FileManifest(services.digests());
    addPlugins(manifest);
    if (packed == null || previousItems.isEmpty() || context.watching()) {
      packed = packer.pack();
      parcel = packed;
    }
    for (Path source : packed.graph().map(services.engine()::pathsNextTo).orElse(Set.of())) {
      if (!source.isAbsolute() && sources.add(source) && watchesFiles) {
        watch(source);
      }
    }
    for (Path source : sources) {
      manifest.addSource(source, context.machine().disk(), context.guard());
    }
    for (Map.Entry<Path, Bytes> file : packed.files().entrySet()) {
      manifest.addPrivate(FileManifest.pathOfCopy(file.getKey()), file.getValue());
    }
    manifest.put(
        new ManifestItem(
            FileManifest.GRAPH, ManifestItem.Type.LINK, FileManifest.pathOfCopy(packed.folder())));
    addCredentials(manifest);
    return manifest;
  }

  private void watch(Path source) throws IOException {
    if (Files.isRegularFile(source)) {
      watches.add(context.watch(source, PathWatches.Scope.INPUT));
    } else {
      watches.add(
          context.watch(
              Files.exists(source) ? source.toRealPath() : source, PathWatches.Scope.TREE));
    }
  }

  /**
   * Only jars that the initiator has loaded are sent, so no half-copied or unsafe jar reaches a
   * host.
   */
  private void addPlugins(FileManifest manifest) throws IOException, InterruptedException {
    services.deployer().catchUp();
    for (Status.Plugin plugin : context.initiator().status().plugins()) {
      String place = FileManifest.DEPLOY + "/" + plugin.file();
      Path jar = services.deployFolder().resolve(plugin.file());
      ManifestItem sent = previousItems.get(place);
      if (plugin.error().isEmpty() && Files.isRegularFile(jar)) {
        manifest.addKept(place, jar, 0600);
      } else if (sent != null) {
        manifest.put(sent);
      }
    }
  }

  private void addCredentials(FileManifest manifest) throws IOException {
    for (Path folder : credentials.stream().toList()) {
      for (String name : List.of("ca.pem", "cert.pem", "key.pem")) {
        manifest.addPrivate(
            FileManifest.CREDENTIALS + "/" + name,
            Bytes.copyOf(Files.readAllBytes(folder.resolve(name))));
      }
    }
  }

  @Override
  public void close() {
    packer.close();
    watches.forEach(Subscription::close);
  }
}
