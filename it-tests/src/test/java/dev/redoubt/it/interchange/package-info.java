/**
 * Data on its way between Redoubt, Redis and Valkey: as files, payloads and replication streams.
 * {@link dev.redoubt.it.interchange.Samples} writes every type in every encoding, and {@link
 * dev.redoubt.it.interchange.Contents} reads it back in a form that all three share.
 */
@NullMarked
package dev.redoubt.it.interchange;

import org.jspecify.annotations.NullMarked;
