package dev.tend.engine.spi;

import java.util.List;

/**
 * Notes that a resource has written secrets somewhere, so that later diffs and backups can be
 * redacted. It holds none of the secrets.
 *
 * @param target the UID of the file that was written or, if there is none, the same as the writer
 * @param writer the resource's key, as in an {@link UndoRecord}
 * @param fields the fields that have held secrets
 * @param fingerprints salted digests by which those secrets can be found in a text, oldest first
 * @param redacted the text of those fields as last applied, with the secrets redacted
 */
public record SecretMark(
    String target,
    String writer,
    List<String> fields,
    List<String> fingerprints,
    String redacted) {}
