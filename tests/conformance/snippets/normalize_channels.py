import torch
img = torch.ones(3, 2, 2)
mean, std = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
out = (img - torch.tensor(mean).view(-1, 1, 1)) / torch.as_tensor(std)[:, None, None]
for t, m, s in zip(img, mean, std):
    t.sub_(m).div_(s)
print(torch.allclose(out, img), out.mean(dim=(1, 2)), out.flatten(1).std(1))
img - torch.tensor(mean)
