//! The modules `_md5`, `_sha`, `_sha256` and `_sha512`.

use std::cell::RefCell;

use sha2::Digest;
use sha2::digest::common::BlockSizeUser;

use super::binascii::{hexlify, in_pieces};
use vm::prelude::*;

static MD5: TypeDef = TypeDef::new("_md5.md5", define_hash);
static SHA1: TypeDef = TypeDef::new("_sha.sha", define_hash);
static SHA224: TypeDef = TypeDef::new("_sha256.sha224", define_hash);
static SHA256: TypeDef = TypeDef::new("_sha256.sha256", define_hash);
static SHA384: TypeDef = TypeDef::new("_sha512.sha384", define_hash);
static SHA512: TypeDef = TypeDef::new("_sha512.sha512", define_hash);

trait Algorithm {
    fn feed(&mut self, bytes: &[u8]);
    fn result(&self) -> Ref<Str>;
    fn duplicate(&self) -> Box<dyn Algorithm>;
    fn block_bytes(&self) -> usize;
}

impl<T: Digest + BlockSizeUser + Clone + 'static> Algorithm for T {
    fn feed(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn result(&self) -> Ref<Str> {
        Str::new(&self.clone().finalize())
    }

    fn duplicate(&self) -> Box<dyn Algorithm> {
        Box::new(self.clone())
    }

    fn block_bytes(&self) -> usize {
        T::block_size()
    }
}

struct Hash {
    class: &'static TypeDef,
    state: RefCell<Box<dyn Algorithm>>,
}

payload!(Hash: MD5, {
    fn class(&self) -> &Type {
        self.class.get()
    }
});

impl Hash {
    fn update(&self, data: Bytes) -> Result<()> {
        in_pieces(&data, &mut |piece| self.state.borrow_mut().feed(piece))
    }

    fn name(&self) -> String {
        if *self.class == SHA1 { "SHA1".to_owned() } else { self.class.short_name().to_uppercase() }
    }

    fn digest(&self) -> Ref<Str> {
        self.state.borrow().result()
    }

    fn copy(&self) -> Value {
        Value::new(Self { class: self.class, state: self.state.borrow().duplicate().into() })
    }
}

fn define_hash(members: &mut Members) {
    members.method("update", Hash::update);
    members.method("digest", Hash::digest);
    members.method("hexdigest", |hash: &Hash| hexlify(&hash.digest()));
    members.method("copy", Hash::copy);
    members.getter("name", Hash::name);
    members.getter("block_size", |hash: &Hash| hash.state.borrow().block_bytes());
    for name in ["digest_size", "digestsize"] {
        members.getter(name, |hash: &Hash| hash.digest().len());
    }
}

fn constructor(
    members: &mut Members,
    function: &'static str,
    class: &'static TypeDef,
    start: fn() -> Box<dyn Algorithm>,
) {
    let new = move |data: Option<Bytes>| {
        let hash = Hash { class, state: start().into() };
        data.map_or(Ok(()), |data| hash.update(data)).map(|()| Value::new(hash))
    };
    members.function(function, new).keywords(&["string"]);
}

pub fn define_md5(members: &mut Members) {
    constructor(members, "new", &MD5, || Box::new(md5::Md5::new()));
    members.constant("MD5Type", MD5.value());
    members.constant("digest_size", 16);
}

pub fn define_sha1(members: &mut Members) {
    constructor(members, "new", &SHA1, || Box::new(sha1::Sha1::new()));
    members.constant("blocksize", 1);
    members.constant("digest_size", 20);
    members.constant("digestsize", 20);
}

pub fn define_sha256(members: &mut Members) {
    constructor(members, "sha224", &SHA224, || Box::new(sha2::Sha224::new()));
    constructor(members, "sha256", &SHA256, || Box::new(sha2::Sha256::new()));
}

pub fn define_sha512(members: &mut Members) {
    constructor(members, "sha384", &SHA384, || Box::new(sha2::Sha384::new()));
    constructor(members, "sha512", &SHA512, || Box::new(sha2::Sha512::new()));
}
