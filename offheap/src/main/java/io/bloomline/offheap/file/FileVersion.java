package io.bloomline.offheap.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** Enough of a file to tell that it has changed. The seal catches a rewrite that keeps the inode, length and time. */
public record FileVersion(@Nullable Object inode, FileTime modified, long length, long seal) {
    public static FileVersion of(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        return new FileVersion(
                attributes.fileKey(), attributes.lastModifiedTime(), attributes.size(), FilterFile.sealOf(path));
    }
}
