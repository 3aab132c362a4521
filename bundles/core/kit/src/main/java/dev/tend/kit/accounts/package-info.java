/**
 * Reads the local account files, and changes them with the shadow tools. Start at {@link
 * dev.tend.kit.accounts.LocalAccounts}. It depends on the API and the rest of the kit.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.accounts;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
