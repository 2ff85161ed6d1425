//! Gets the two models, from their publisher's hub or from a folder, and keeps them beside the other models.

use std::{
    fmt::Display,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use headwater_access::{disk, http};
use headwater_document::{CancellationToken, Error, ErrorCode, Rect, Remedy, Result};
use image::{GrayImage, Luma};
use rten::{ModelOptions, op_registry};
use sha2::{Digest, Sha256};

use super::{Builtin, Recogniser, Runner, detect};
use crate::{Download, hub::Hub, local, ocr::strip::Direction};

const NAME: &str = "RapidAI/RapidOCR";
const RELEASE: &str = "resolve/v3.10.0/onnx/PP-OCRv6";

struct ModelFile {
    /// The word in the file's name that says what the model does.
    job: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const FILES: [ModelFile; 2] = [
    ModelFile {
        job: "det",
        bytes: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    },
    ModelFile {
        job: "rec",
        bytes: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    },
];

fn kept(file: &ModelFile) -> Result<PathBuf> {
    Ok(local::folder(NAME)?.join(format!("{}.onnx", file.job)))
}

pub(in crate::ocr) fn is_installed() -> bool {
    FILES.iter().all(|file| kept(file).is_ok_and(|path| path.is_file()))
}

pub(super) fn load() -> Result<Builtin> {
    if !is_installed() {
        let remedy = Remedy::by("Get them, and sync again", "`headwater ocr install`");
        return Err(Error::new(ErrorCode::OcrFailed, "The models of the built-in OCR are not here.", remedy));
    }
    build([read(&kept(&FILES[0])?)?, read(&kept(&FILES[1])?)?])
}

/// Takes the models from `folder`, or else downloads them. They are kept only once they have been seen to run.
pub fn install(folder: Option<&Path>, stop: &CancellationToken, on_progress: &dyn Fn(Download)) -> Result<()> {
    let get = |index: usize| match folder {
        Some(folder) => read(&find(folder, FILES[index].job)?),
        None => http::block_on(stop, download(index, on_progress)).unwrap_or_else(|| Err(Error::stopped())),
    };
    let models = [get(0)?, get(1)?];
    let (engine, runner, blank) = (build(models.clone())?, Runner::new(), GrayImage::from_pixel(64, 32, Luma([255])));
    detect::lines(&runner, &engine.detector, &blank)?;
    engine.read(&runner, &blank, Rect::WHOLE, Direction::Right)?;
    for (file, bytes) in FILES.iter().zip(models) {
        let (folder, path) = (local::folder(NAME)?, kept(file)?);
        let write = || {
            fs::create_dir_all(&folder)?;
            let mut partial = disk::temp_file(&tempfile::Builder::new(), &folder)?;
            partial.write_all(&bytes).and_then(|()| disk::sync(partial.as_file()))?;
            disk::persist(partial, &path).map(drop)
        };
        write().map_err(|cause: std::io::Error| Error::io(format_args!("write {}", path.display()), &cause))?;
    }
    Ok(())
}

async fn download(index: usize, on_progress: &dyn Fn(Download)) -> Result<Vec<u8>> {
    let (hub, ModelFile { job, bytes: size, sha256 }) = (Hub::MODELSCOPE, &FILES[index]);
    let (before, total) = (FILES[..index].iter().map(|file| file.bytes).sum::<u64>(), FILES[0].bytes + FILES[1].bytes);
    let (path, missing) = (
        format!("models/{NAME}/{RELEASE}/{job}/PP-OCRv6_{job}_small.onnx"),
        hub.failed("The server does not give it out."),
    );
    let (mut response, mut bytes) = (hub.get(&path, missing.clone()).await?.ok_or(missing)?, Vec::new());
    while bytes.len() as u64 <= *size
        && let Some(chunk) = response.chunk().await.map_err(|cause| hub.broken(&cause.into()))?
    {
        bytes.extend(chunk);
        on_progress(Download { bytes: total.min(before + bytes.len() as u64), total });
    }
    if hex::encode(Sha256::digest(&bytes)) != *sha256 {
        return Err(hub.failed("What arrived is not the published file."));
    }
    Ok(bytes)
}

fn find(folder: &Path, job: &str) -> Result<PathBuf> {
    let entries = fs::read_dir(folder).map_err(|cause| Error::io(format_args!("read {}", folder.display()), &cause))?;
    let is_wanted = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".onnx") && name.split(['_', '-', '.']).any(|word| word == job)
    };
    match &entries.flatten().map(|entry| entry.path()).filter(is_wanted).collect::<Vec<_>>()[..] {
        [path] => Ok(path.clone()),
        found => Err(Error::new(
            ErrorCode::ModelMissing,
            format!("{} holds {} .onnx files with “{job}” in their name.", folder.display(), found.len()),
            "Give a folder that holds RapidOCR’s PP-OCRv6_det_small.onnx and PP-OCRv6_rec_small.onnx, and no others.",
        )),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io(format_args!("read {}", path.display()), &cause))
}

fn build([detector, recogniser]: [Vec<u8>; 2]) -> Result<Builtin> {
    // Only the operators of PP-OCR are linked in.
    let options = ModelOptions::with_ops(op_registry!(
        Add,
        AveragePool,
        BatchNormalization,
        Concat,
        Conv,
        ConvTranspose,
        Div,
        Erf,
        GlobalAveragePool,
        HardSigmoid,
        Identity,
        MatMul,
        MaxPool,
        Mul,
        Pow,
        ReduceMean,
        Relu,
        Reshape,
        Resize,
        Shape,
        Sigmoid,
        Slice,
        Softmax,
        Sqrt,
        Squeeze,
        Sub,
        Transpose,
        Unsqueeze
    ));
    let load = |bytes| options.load(bytes).map_err(|cause| unusable(&cause));
    let recogniser = Recogniser::new(load(recogniser)?).ok_or_else(|| unusable(&"it lists no characters"))?;
    Ok(Builtin { detector: load(detector)?, recogniser })
}

pub(super) fn unusable(why: &dyn Display) -> Error {
    let remedy = Remedy::by("Get the published models", "`headwater ocr install`");
    Error::new(ErrorCode::ModelMissing, format!("An OCR model cannot be run: {why}."), remedy)
}
