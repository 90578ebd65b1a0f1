"""The built-in methods, a file each."""

from .baselines import Gensim, Pretrained, Random
from .biimp import BiImp, BiImpGender, BiImpHybrid, UniImpWord2Vec
from .binary import Binary, BinaryPpa
from .concept_rotation import ConceptRotation
from .debias import HardDebias, Normalize, StrongDebias
from .drop import Drop, DropGender
from .glove import Glove, UniImp
from .ica import Ica
from .leace import Leace
from .oiwe import Oiwe
from .parsimax import Parsimax
from .polar import Polar
from .ppa import Ppa
from .sov import Sov
from .spine import Spine
from .word2sense import Word2Sense
from .word2vec import Word2Vec

METHODS = [
    *(Word2Vec, BiImp, BiImpGender, BiImpHybrid, UniImpWord2Vec, Glove, UniImp, Oiwe, Word2Sense),
    *(Random, Gensim, Pretrained),
    *(ConceptRotation, Polar, Sov, Parsimax, Spine, Ica),
    *(Ppa, Binary, BinaryPpa),
    *(HardDebias, StrongDebias, DropGender, Drop, Leace, Normalize),
]
