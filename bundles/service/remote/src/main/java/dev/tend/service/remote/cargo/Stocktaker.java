package dev.tend.service.remote.cargo;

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

/**
 * Works out what one child should have, and watches all that bears on that. For one thread at a
 * time.
 */
public final class Stocktaker implements AutoCloseable {
  private final Warehouse warehouse;
  private final Standin context;
  private final Portable.Packer packer;
  private final Optional<Path> credentials;
  private final boolean stays;

  /** A source stays once it has been named, since the child may keep an older graph in force. */
  private final Set<Path> sources = new HashSet<>();

  private final List<Subscription> watches = new CopyOnWriteArrayList<>();
  private Portable.@Nullable Parcel parcel;
  private Map<String, Item> before = Map.of();

  public Stocktaker(
      Warehouse warehouse,
      Standin context,
      List<String> facts,
      Optional<Path> credentials,
      boolean stays)
      throws InvalidGraphException {
    this.warehouse = warehouse;
    this.context = context;
    this.credentials = credentials;
    this.stays = stays;
    packer = warehouse.gapi().packer(context, facts);
  }

  /** Waits until none of the files is being written. */
  Manifest take() throws IOException, InvalidGraphException, InterruptedException {
    if (watches.isEmpty() && stays) {
      watches.add(context.watch(warehouse.deployFolder(), PathWatches.Scope.TREE));
    }
    Manifest manifest = context.guard().load(this::gather);
    before = manifest.items;
    return manifest;
  }

  private Manifest gather() throws IOException, InvalidGraphException, InterruptedException {
    Portable.Parcel packed = parcel;
    Manifest manifest = new Manifest(warehouse.digests());
    addPlugins(manifest);
    if (packed == null || before.isEmpty() || context.watching()) {
      packed = packer.pack();
      parcel = packed;
    }
    for (Path source : packed.graph().map(warehouse.engine()::pathsNextTo).orElse(Set.of())) {
      if (!source.isAbsolute() && sources.add(source) && stays) {
        watch(source);
      }
    }
    for (Path source : sources) {
      manifest.addSource(source, context.machine().disk(), context.guard());
    }
    for (Map.Entry<Path, Bytes> file : packed.files().entrySet()) {
      manifest.addPrivate(Manifest.placeOf(file.getKey()), file.getValue());
    }
    manifest.put(new Item(Manifest.GRAPH, Item.Type.LINK, Manifest.placeOf(packed.folder())));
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

  /** Only what has been accepted here is sent, so no half-copied or unsafe jar reaches a host. */
  private void addPlugins(Manifest manifest) throws IOException, InterruptedException {
    warehouse.deployer().catchUp();
    for (Status.Plugin plugin : context.own().status().plugins()) {
      String place = Manifest.DEPLOY + "/" + plugin.file();
      Path jar = warehouse.deployFolder().resolve(plugin.file());
      Item sent = before.get(place);
      if (plugin.error().isEmpty() && Files.isRegularFile(jar)) {
        manifest.addKept(place, jar, 0600);
      } else if (sent != null) {
        manifest.put(sent);
      }
    }
  }

  private void addCredentials(Manifest manifest) throws IOException {
    for (Path folder : credentials.stream().toList()) {
      for (String name : List.of("ca.pem", "cert.pem", "key.pem")) {
        manifest.addPrivate(
            Manifest.CREDENTIALS + "/" + name,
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
