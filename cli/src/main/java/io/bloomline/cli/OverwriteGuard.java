package io.bloomline.cli;

import io.bloomline.FilterSpec;
import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.Filters;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * Notices that another filter has been copied over a mapped file, as {@code cp new live} does. The mapping then shows
 * the new file's bits, which would be read with the old file's size and hash.
 */
final class OverwriteGuard {
    private final Path file;
    private volatile BasicFileAttributes approved;

    OverwriteGuard(Path file) throws IOException {
        this.file = file;
        approved = Files.readAttributes(file, BasicFileAttributes.class);
    }

    void check(FilterSpec mapped) throws IOException {
        BasicFileAttributes before = approved;
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            boolean written =
                    now.size() != before.size() || !now.lastModifiedTime().equals(before.lastModifiedTime());
            // A file that was renamed over this one leaves the mapping as it was.
            if (!written || !Objects.equals(now.fileKey(), before.fileKey())) {
                return;
            }
            if (!Filters.describe(file).spec().equals(mapped)) {
                throw overwritten();
            }
            approved = now;
        } catch (NoSuchFileException deleted) {
            // Deleting the file leaves the mapping as it was.
        } catch (FilterFormatException halfCopied) {
            throw overwritten();
        }
    }

    private IOException overwritten() {
        return new FileSystemException(
                file.toString(), null, "it was overwritten while in use: replace a filter with mv, never with cp");
    }
}
