#!/usr/bin/env python3
"""Builds kwet's release archive for this machine's platform or another, and prints its path.

It holds the binary, the docs, configs and examples, shell completions, a man page, kwet's licences and the
notices of the libraries inside the binary. It needs cargo, git and Python 3.10.
"""

import argparse
import gzip
import hashlib
import io
import json
import re
import subprocess
import tarfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COPIED = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "configs", "docs", "scripts/examples"]
COMPLETIONS = {
    "bash": "kwet.bash",
    "elvish": "kwet.elv",
    "fish": "kwet.fish",
    "powershell": "kwet.ps1",
    "zsh": "_kwet",
}
NOTICE_NAME = re.compile(r"(un)?licen[cs]e(?!.*\.rs$)|copying|copyright|notice", re.IGNORECASE)


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build(target: str | None) -> Path:
    cargo = ["scripts/cross-build.sh", target] if target else ["cargo"]
    messages = output(
        *cargo, "build", "--release", "--locked", "-p", "kwet", "--message-format=json-render-diagnostics"
    )
    artifacts = (json.loads(line) for line in messages.splitlines())
    return Path(next(one["executable"] for one in artifacts if one.get("executable")))


def libraries(host: str) -> list[dict[str, Any]]:
    """Other people's packages that the binary is built from."""
    flags = ["--edges=normal,no-proc-macro", "--prefix=none", f"--target={host}"]
    tree = output("cargo", "tree", "--locked", "-p", "kwet", *flags)
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host)
    )
    return [
        one for one in metadata["packages"] if one["source"] and (one["name"], f"v{one['version']}") in used
    ]


def licence_texts(package: dict[str, Any]) -> list[str]:
    files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
    notices = [file for file in files if NOTICE_NAME.match(file.name) and file.is_file()]
    if notices:
        return [file.read_text(encoding="utf-8", errors="replace") for file in notices]
    # Some packages name a licence and ship no copy of it.
    if "MIT" not in re.split(r" OR |/", package["license"] or ""):
        raise SystemExit(f"{package['name']} has no licence file, and its licence is {package['license']}")
    holders = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    ours = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8")
    return [re.sub(r"Copyright \(c\) .*", lambda _: f"Copyright (c) {holders}", ours, count=1)]


def notices(packages: list[dict[str, Any]]) -> str:
    lines = [
        "kwet's binary is built from these packages, unchanged. Each line says where the source is.",
        "",
    ]
    users = defaultdict(list)
    for package in packages:
        name = f"{package['name']} {package['version']}"
        lines.append(
            f"{name} ({package['license']}) {package['repository'] or 'the Rust crate of this name'}"
        )
        for text in licence_texts(package):
            users[text.strip()].append(name)
    for text, names in users.items():
        lines += ["", "=" * 80, f"From {', '.join(names)}:", "", text]
    return "\n".join(lines) + "\n"


def contents(binary: Path, native: Path, host: str) -> dict[str, bytes]:
    """`native` is a kwet that can run here."""
    tracked = output("git", "ls-files", "-z", *COPIED).split("\0")[:-1]
    files = {name: (ROOT / name).read_bytes() for name in tracked}
    files[binary.name] = binary.read_bytes()
    files["man/kwet.1"] = output(native, "manual").encode()
    for shell, name in COMPLETIONS.items():
        files[f"completions/{name}"] = output(native, "completions", shell).encode()
    files["third-party/crates.txt"] = notices(libraries(host)).encode()
    rust_docs = Path(output("rustc", "--print=sysroot").strip()) / "share/doc/rust"
    files["third-party/rust-standard-library.html"] = (rust_docs / "COPYRIGHT-library.html").read_bytes()
    return files


def packed(files: dict[str, bytes], is_zip: bool) -> bytes:
    """Order, owners and times are fixed, so that one commit and one binary always give the same archive."""
    committed, buffer = int(output("git", "log", "-1", "--format=%ct")), io.BytesIO()
    if is_zip:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in sorted(files.items()):
                archive.writestr(
                    zipfile.ZipInfo(name, time.gmtime(committed)[:6]), data, zipfile.ZIP_DEFLATED
                )
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(data), committed
            entry.mode = 0o755 if name.endswith("/kwet") or data.startswith(b"#!") else 0o644
            tar.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist", help="default: target/dist")
    parser.add_argument(
        "--binary", type=Path, help="use this build of the present sources for this machine, and make none"
    )
    parser.add_argument("--target", choices=["x86_64-pc-windows-gnu", "aarch64-unknown-linux-gnu"])
    args = parser.parse_args()
    native = args.binary.resolve() if args.binary else build(None)
    binary = build(args.target) if args.target else native
    host = args.target or output("rustc", "--print=host-tuple").strip()
    folder, is_zip = f"kwet-{output(native, '--version').split()[1]}-{host}", "windows" in host
    data = packed({f"{folder}/{name}": data for name, data in contents(binary, native, host).items()}, is_zip)
    archive = args.out / f"{folder}.{'zip' if is_zip else 'tar.gz'}"
    args.out.mkdir(parents=True, exist_ok=True)
    archive.write_bytes(data)
    Path(f"{archive}.sha256").write_text(f"{hashlib.sha256(data).hexdigest()}  {archive.name}\n")
    print(archive)


if __name__ == "__main__":
    main()
